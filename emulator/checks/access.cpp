#include "emulator/checks/access.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "emulator/checks/handover.hpp"
#include "emulator/checks/locks.hpp"
#include "emulator/include/emulated/loads.hpp"
#include "emulator/runtime/variables.hpp"
#include "emulator/runtime/variation.hpp"
#include "emulator/runtime/work.hpp"

namespace kassay::emulator {
namespace {

/// The shared variables that this launch has touched, which are the only ones known to be its own.
struct SharedMemory {
  std::vector<Buffer*> variables;
  std::size_t bytes = 0, limit = 0;
};

constinit SharedMemory shared;

/// Each block finds shared memory uninitialised.
Buffer* enter_block(Buffer& variable) {
  if (variable.last_block != running.order.block) {
    variable.last_block = running.order.block;
    std::ranges::fill(variable.initialised, 0);
    fill_undefined(reinterpret_cast<void*>(variable.start), variable.size);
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
  const bool only_reads = is_load(use);
  if (variable == nullptr) {
    if (only_reads && (is_built_in(address) || is_read_only(address))) return nullptr;
    running.stray = reinterpret_cast<std::uintptr_t>(address);
    running.stray_size = size;
    stop_launch({Kind::host_pointer,
                 fmt::format("{} of {} bytes at {}, which is not in or near device memory",
                             to_string(use), size, address)});
  }
  if (variable->space == Space::constant && !only_reads) {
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

void mark_initialised(const void* address, std::size_t size) {
  Buffer* buffer = find_buffer(address);
  if (buffer == nullptr) return;
  if (buffer->space == Space::shared) buffer = enter_block(*buffer);
  const std::size_t offset = buffer->offset_of(address);
  if (buffer->holds(offset, size)) std::fill_n(buffer->initialised.data() + offset, size, 1);
}

void check_read_only(const void* address, std::size_t size, const char* through) {
  Buffer* const buffer = running.on_device() ? heap.find(address) : nullptr;
  if (buffer == nullptr) return;
  const std::size_t offset = buffer->offset_of(address);
  if (!buffer->holds(offset, size)) return;
  for (const History::Cell& cell : buffer->history.cells_of(offset, size)) {
    for (const Access* earlier : {&cell.write, &cell.others[0], &cell.others[1]}) {
      if (earlier->epoch() < running.order.launch || is_load(earlier->use())) continue;
      stop_launch({Kind::race,
                   fmt::format("{} through {}, which may give a stale value,",
                               buffer->describe("read", offset, size), through),
                   describe_rival(*earlier)});
    }
  }
}

void report_host_access(const Buffer& buffer, const void* address, std::size_t size, Use use) {
  heap.open();  // Host code cannot be stopped, so the access must go ahead.
  if (sticky_error() != cudaSuccess) return;
  report({Kind::host_access, buffer.describe(to_string(use), buffer.offset_of(address), size)},
         "host code", current_trace());
}

void check_host_access(const void* address, std::size_t size, Use use) {
  Buffer* const buffer = find_host_allocation(address);
  if (buffer == nullptr || sticky_error() != cudaSuccess) return;
  const std::size_t offset = buffer->offset_of(address);
  if (!buffer->holds(offset, size)) {
    report(buffer->range_fault(to_string(use), offset, size), "host code", current_trace());
  } else if (take_host_view()) {
    const Order& order = running.order;
    const Access access(order.now, 0, use, nullptr);
    if (const Access* rival = buffer->history.record(offset, size, access, order, order.settled)) {
      report({Kind::race, buffer->describe(to_string(use), offset, size), describe_rival(*rival)},
             "host code", current_trace());
    }
  }
}

void stop_at_range(const Buffer& buffer, std::size_t offset, std::size_t size, Use use) {
  stop_launch(buffer.range_fault(to_string(use), offset, size));
}

void check_partly_initialised(const Buffer& buffer, std::size_t offset, std::size_t size, Use use) {
  if (tolerates_uninitialised_reads) return;
  const std::uint8_t* const flags = buffer.initialised.data() + offset;
  // Padding follows a member, and ends at the next multiple of an alignment that exceeds it.
  for (std::size_t end = 0, start = 0; end < size;) {
    start = std::find(flags + end, flags + size, 0) - flags;
    end = std::find(flags + start, flags + size, 1) - flags;
    const std::size_t alignment = std::bit_ceil(end - start + 1);
    if (start == size) return;
    if (start == 0 || alignment > 8 || end % alignment != 0 || use != Use::read) {
      stop_launch({Kind::uninitialised_read, buffer.describe(to_string(use), offset, size)});
    }
  }
}

void check_volatile_access(const void* address, std::size_t size, Use use, const void* site) {
  // This is how the host and a running kernel signal to each other.
  const Buffer* const shared_with_host = find_host_allocation(address);
  if (shared_with_host != nullptr &&
      shared_with_host->holds(shared_with_host->offset_of(address), size)) {
    return;
  }
  const bool may_be_flag = launch_has_fenced && running.on_device();
  if (use == Use::read) {
    check_access(address, size, Use::poll, site);
    if (may_be_flag) see_flag(address);
  } else if (may_be_flag && is_ready_to_release()) {
    check_access(address, size, Use::signal, site);
    raise_flag(address, note_signal(address));
  } else {
    check_access(address, size, Use::write, site);
  }
}

}  // namespace kassay::emulator
