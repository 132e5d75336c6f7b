#include "kernels/emulator/runtime/access.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "kernels/emulator/runtime/variables.hpp"

namespace kassay::emulator {
namespace {

/// The shared variables that this launch has touched, which are the only ones known to be its own.
struct SharedMemory {
  std::vector<Buffer*> variables;
  std::size_t bytes = 0, limit = 0;
};

constinit SharedMemory shared;

std::string_view to_string(Use use) {
  return use == Use::read ? "read" : use == Use::write ? "write" : "atomic update";
}

/// Each block finds shared memory uninitialised.
Buffer* enter_block(Buffer& variable) {
  if (variable.last_block != running.order.block) {
    variable.last_block = running.order.block;
    std::ranges::fill(variable.initialised, 0);
  }
  return &variable;
}

void count_shared(Buffer& variable) {
  if (std::ranges::find(shared.variables, &variable) != shared.variables.end()) return;
  shared.variables.push_back(&variable);
  shared.bytes += variable.size;
  if (shared.bytes > shared.limit) {
    stop_launch({Kind::illegal_launch,
                 fmt::format("'{}' brings the block's shared memory to {} bytes; the limit is {}",
                             variable.name, shared.bytes, shared.limit)});
  }
}

bool is_built_in(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(&position) <
         sizeof position;
}

[[gnu::noinline]] Buffer* resolve_slowly(const void* address, std::size_t size, Use use) {
  Buffer* const variable = find_variable(address);
  if (variable == nullptr) {
    if (use == Use::read && (is_built_in(address) || is_read_only(address))) return nullptr;
    stop_launch({Kind::host_pointer,
                 fmt::format("{} of {} bytes at {}, which is not in or near device memory",
                             to_string(use), size, address)});
  }
  if (variable->space == Space::constant && use != Use::read) {
    stop_launch({Kind::invalid_call,
                 variable->describe(to_string(use), variable->offset_of(address), size) +
                     ", which is __constant__"});
  }
  if (variable->space != Space::shared) return variable;
  count_shared(*variable);
  return enter_block(*variable);
}

}  // namespace

void prepare_shared_memory(std::size_t dynamic_bytes, std::size_t limit) {
  shared.variables.assign(1, &resize_dynamic_shared(dynamic_bytes));
  shared.bytes = dynamic_bytes;
  shared.limit = limit;
}

Buffer* resolve_outside_heap(const void* address, std::size_t size, Use use) {
  for (Buffer* variable : shared.variables) {
    if (variable->offset_of(address) < variable->size) return enter_block(*variable);
  }
  return resolve_slowly(address, size, use);
}

void report_host_access(const Buffer& buffer, const void* address, std::size_t size, Use use) {
  heap.open();  // Host code cannot be stopped, so the access must go ahead.
  if (sticky_error() != cudaSuccess) return;
  report({Kind::host_access, buffer.describe(to_string(use), buffer.offset_of(address), size)},
         "host code", current_trace());
}

void stop_at_range(const Buffer& buffer, std::size_t offset, std::size_t size, Use use) {
  stop_launch(buffer.range_fault(to_string(use), offset, size));
}

void stop_at_uninitialised(const Buffer& buffer, std::size_t offset, std::size_t size, Use use) {
  stop_launch({Kind::uninitialised_read, buffer.describe(to_string(use), offset, size)});
}

void stop_at_race(const Buffer& buffer, std::size_t offset, std::size_t size, Use use,
                  const Access& rival) {
  stop_launch({Kind::race, buffer.describe(to_string(use), offset, size)},
              fmt::format("\n  is not ordered with the {} by {}{}", to_string(rival.use()),
                          describe_thread(rival.epoch(), rival.thread()),
                          describe(trace_of(rival.site()))));
}

}  // namespace kassay::emulator
