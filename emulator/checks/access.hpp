// The checks that each memory access of emulated code goes through, before it happens.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "emulator/checks/races.hpp"
#include "emulator/runtime/buffer.hpp"
#include "emulator/runtime/fiber.hpp"
#include "emulator/runtime/heap.hpp"
#include "emulator/runtime/scheduler.hpp"

namespace kassay::emulator {

/// Sets the size of dynamic shared memory for the next launch, and the limit on all of it.
void prepare_shared_memory(std::size_t dynamic_bytes, std::size_t limit);

/// For a write that is checked as an atomic, which would otherwise count as reading the old value.
void mark_initialised(const void* address, std::size_t size);

void check_volatile_access(const void* address, std::size_t size, Use use, const void* site);

// The rare paths of check_access.
void report_host_access(const Buffer& buffer, const void* address, std::size_t size, Use use);
/// Returns if all that is uninitialised could be a struct's padding.
void check_partly_initialised(const Buffer& buffer, std::size_t offset, std::size_t size, Use use);
void check_host_access(const void* address, std::size_t size, Use use);
Buffer* resolve_outside_heap(const void* address, std::size_t size, Use use);
[[noreturn]] void stop_at_range(const Buffer& buffer, std::size_t offset, std::size_t size,
                                Use use);

inline bool all_set(const std::uint8_t* flags, std::size_t count) {
  constexpr std::uint8_t ones[16] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  return count <= sizeof ones ? std::memcmp(flags, ones, count) == 0
                              : std::memchr(flags, 0, count) == nullptr;
}

/// Inlined into each hook, where `size` and `use` are constants. `site` is the hook's return
/// address. In a kernel it does not return from a fault.
[[gnu::always_inline]] inline void check_access(const void* address, std::size_t size, Use use,
                                                const void* site) {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  Buffer* buffer = heap.find(address);
  if (!running.on_device()) return;
  if (buffer == nullptr) {
    if (number - running.stack_bottom < Fiber::stack_size) return;
    if (number - reinterpret_cast<std::uintptr_t>(&arguments) < sizeof arguments) return;
    buffer = resolve_outside_heap(address, size, use);
    if (buffer == nullptr) return;
  }
  const std::size_t offset = buffer->offset_of(address);
  if (!buffer->holds(offset, size)) stop_at_range(*buffer, offset, size, use);

  Order& order = running.order;
  if (is_store(use)) ++order.now;  // It parts the reads of the old value from those of the new.
  const Epoch horizon = buffer->space == Space::shared ? order.block : order.settled;
  const Access access(order.now, order.thread, use, site);
  if (buffer->history.record(offset, size, access, order, horizon) != nullptr) {
    record_among_rivals(*buffer, offset, size, access, horizon);
  }

  std::uint8_t* const initialised = buffer->initialised.data() + offset;
  if (is_store(use)) {
    std::memset(initialised, 1, size);
  } else if (!all_set(initialised, size)) {
    check_partly_initialised(*buffer, offset, size, use);
  }
}

}  // namespace kassay::emulator
