// The checks that each memory access of device code goes through, before it happens.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "emulator/runtime/buffer.hpp"
#include "emulator/runtime/faults.hpp"
#include "emulator/runtime/fiber.hpp"
#include "emulator/runtime/running.hpp"

namespace kassay::emulator {

/// `site` is the hook's return address. It does not return if the access cannot be made.
void check_access(const void* address, std::size_t size, Use use, const void* site);

void check_volatile_access(const void* address, std::size_t size, Use use, const void* site);

/// For a write that is checked as an atomic, which would otherwise count as reading the old value.
void mark_initialised(const void* address, std::size_t size);

inline bool all_set(const std::uint8_t* flags, std::size_t count) {
  constexpr std::uint8_t ones[16] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  return count <= sizeof ones ? std::memcmp(flags, ones, count) == 0
                              : std::memchr(flags, 0, count) == nullptr;
}

/// Settles most plain reads and writes, and hands the rest to `check_access`.
template <std::size_t Size, Use U>
[[gnu::always_inline]] inline void check_quickly(const void* address, const void* code) {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  if (number - running.stack_bottom <
      (U == Use::read ? running.unchecked_reads : Fiber::stack_size))
    return;
  const unsigned site = first_slot(code);
  if (sites[site].code != code) return check_access(address, Size, U, code);
  Buffer& buffer = *sites[site].buffer;
  const std::size_t offset = number - buffer.start;
  if ((offset | (Size - 1)) >= buffer.size || offset % Size != 0)
    return check_access(address, Size, U, code);
  History::Page& page = buffer.history.page_at(offset);
  std::uint8_t* const initialised = buffer.initialised.data() + offset;
  if (page.key != work_numbers.quick + std::countr_zero(Size) ||
      (U == Use::read && !all_set(initialised, Size)))
    return check_access(address, Size, U, code);
  const Order& order = running.order;
  Cell& cell = page.cells[offset % History::page_size / Size];
  if (!cell.record_plainly<U>({order.now, order.thread, U, site}, order,
                              order.horizons[buffer.is_shared]))
    return check_access(address, Size, U, code);
  if constexpr (U == Use::write) {
    ++running.stores[buffer.is_shared];
    std::memset(initialised, 1, Size);
  }
}

}  // namespace kassay::emulator
