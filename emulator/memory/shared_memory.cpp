#include "emulator/memory/shared_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "emulator/include/emulated/cooperation.hpp"
#include "emulator/memory/variables.hpp"
#include "emulator/runtime/block.hpp"
#include "emulator/runtime/variation.hpp"

namespace kassay::emulator {
namespace {

/// The variables that this launch has touched, which are the only ones known to be its own.
struct SharedMemory {
  std::vector<Buffer*> variables;
  std::size_t bytes = 0, limit = 0;
};

/// Never destroyed, since static objects may launch kernels.
SharedMemory& shared() {
  static SharedMemory& only = *new SharedMemory;
  return only;
}

char* data_of(const Buffer& buffer) { return reinterpret_cast<char*>(buffer.start); }

void clear(Buffer& variable) {
  std::memset(variable.initialised.data(), 0, variable.size);
  fill_undefined(data_of(variable), variable.size);
}

void move_contents(Buffer& from, Buffer& to) {
  std::memcpy(data_of(to), data_of(from), from.size);
  std::swap(from.initialised, to.initialised);
  std::swap(from.history, to.history);
}

void add_to_launch(Buffer& variable) {
  auto& [variables, bytes, limit] = shared();
  if (std::ranges::count(variables, &variable) != 0) return;
  variables.push_back(&variable);
  clear(variable);
  bytes += variable.size;
  if (bytes <= limit) return;
  stop_launch({Kind::illegal_launch,
               fmt::format("'{}' brings the block's shared memory to {} bytes; the limit is {}",
                           variable.name, bytes, limit)});
}

/// A place in the shared memory of the cluster.
struct Place {
  Buffer* variable = nullptr;  ///< Its home.
  Buffer* copy = nullptr;      ///< The same, for the running block.
  unsigned rank = 0;
};

Place place_of(const void* address) {
  Block& block = running_block();
  for (Buffer* variable : shared().variables) {
    if (variable->offset_of(address) < variable->size) return {variable, variable, block.rank()};
  }
  if (Buffer* const variable = find_variable(address); variable != nullptr && variable->is_shared) {
    add_to_launch(*variable);
    return {variable, variable, block.rank()};
  }
  for (unsigned rank = 0; block.cluster && rank < block.cluster->memory.size(); ++rank) {
    for (auto& [variable, copy] : block.cluster->memory[rank].copies) {
      const auto offset = static_cast<const char*>(address) - copy.storage.data();
      if (offset >= 0 && offset < std::ssize(copy.storage))
        return {const_cast<Buffer*>(variable), &copy.buffer, rank};
    }
  }
  return {};
}

char* data_in_cluster(const Buffer& variable, unsigned rank) {
  Block& block = running_block();
  if (rank == block.rank()) return data_of(variable);
  if (std::cmp_greater_equal(rank, running_grid().cluster_size())) {
    stop_launch({Kind::overrun, fmt::format("there is no block of rank {} in a cluster of {}", rank,
                                            running_grid().cluster_size())});
  }
  return data_of(block.cluster->memory[rank].copy_of(variable).buffer);
}

// A shared address is a block's rank, a variable's number from 1, and an offset that keeps the
// pointer's alignment.
constexpr int variable_shift = 20, rank_shift = 28;

std::uint32_t offset_of_start(const Buffer& variable) {
  return shared_margin + variable.start % 1024;
}

}  // namespace

SavedShared::Copy& SavedShared::copy_of(const Buffer& variable) {
  constexpr std::size_t margin = 1024;
  const auto [entry, is_new] = copies.try_emplace(&variable);
  Copy& copy = entry->second;
  if (is_new) {
    copy.storage.resize(variable.size + 3 * margin);
    char* const least = copy.storage.data() + margin;
    char* const data = least + (variable.start - reinterpret_cast<std::uintptr_t>(least)) % margin;
    copy.buffer = Buffer(Space::shared, variable.name, data, variable.size, false);
    copy.buffer.freed = has_ended;
  }
  return copy;
}

void prepare_shared_memory(std::size_t dynamic_bytes, std::size_t limit) {
  shared().variables.assign(1, &resize_dynamic_shared(dynamic_bytes));
  shared().bytes = dynamic_bytes;
  shared().limit = limit;
}

Buffer* find_shared(const void* address) { return place_of(address).copy; }

void restore_shared_memory(SavedShared* saved) {
  for (Buffer* variable : shared().variables) {
    if (saved != nullptr && saved->copies.contains(variable)) {
      move_contents(saved->copy_of(*variable).buffer, *variable);
    } else if (variable->size != 0) {
      clear(*variable);
    }
  }
  if (saved != nullptr) forget_buffers_of_sites();
}

void save_shared_memory(SavedShared& saved) {
  for (Buffer* variable : shared().variables)
    move_contents(*variable, saved.copy_of(*variable).buffer);
  forget_buffers_of_sites();
}

void* map_shared(const void* address, unsigned rank) {
  const Place place = place_of(address);
  if (place.copy == nullptr)
    stop_launch({Kind::invalid_call, "only shared memory can be mapped to another block"});
  return data_in_cluster(*place.variable, rank) +
         static_cast<std::ptrdiff_t>(place.copy->offset_of(address));
}

Window window_of(const void* address) {
  if (running.is_on_stack(address)) return Window::local;
  if (find_shared(address) != nullptr) return Window::shared;
  const Buffer* const variable = find_variable(address);
  return variable != nullptr && variable->space == Space::constant ? Window::constant
                                                                   : Window::global;
}

std::uint32_t to_shared_address(const void* address) {
  const auto [variable, copy, rank] = place_of(address);
  if (copy == nullptr) return 0;
  const std::vector<Buffer*>& variables = shared().variables;
  const unsigned number = std::ranges::find(variables, variable) - variables.begin() + 1;
  return (rank << rank_shift | number << variable_shift) + offset_of_start(*variable) +
         copy->offset_of(address);
}

void* from_shared_address(std::uint32_t address) {
  const unsigned number = address % (1 << rank_shift) >> variable_shift;
  if (number == 0 || number > shared().variables.size()) return nullptr;
  const Buffer& variable = *shared().variables[number - 1];
  return data_in_cluster(variable, address >> rank_shift) + address % (1 << variable_shift) -
         offset_of_start(variable);
}

}  // namespace kassay::emulator
