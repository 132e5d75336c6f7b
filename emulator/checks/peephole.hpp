// The quick check. A site keeps a peephole on the page that it last touched, with all that it needs
// to settle the next access there.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>

#include "emulator/checks/access.hpp"

namespace kassay::emulator {

struct alignas(64) Peephole {
  const void* code;  ///< Null if it is closed.
  std::uintptr_t start;
  std::size_t count;  ///< Of elements, each with a cell.
  Cell* cells;
  std::uint8_t* initialised;
  const Epoch* horizon;
  std::uint64_t* stores;
  std::uint64_t site_and_use;  ///< As an access has them.
};

[[gnu::visibility("hidden")]] inline constinit Peephole peepholes[2048] = {};

inline Peephole& peephole_of(const void* code) {
  return peepholes[reinterpret_cast<std::uintptr_t>(code) / 8 % std::size(peepholes)];
}

/// Notes that it is open, for `close_peepholes`.
void list_peephole(Peephole& peephole);

template <std::size_t Size, Use U>
[[gnu::always_inline]] inline bool settle_through(const Peephole& peephole, std::size_t index) {
  std::uint8_t* const initialised = peephole.initialised + index * Size;
  if (U != Use::write && !all_set(initialised, Size)) [[unlikely]]
    return false;
  const Order& order = running.order;
  Access access;
  access.stamp = order.now | order.thread_bits | peephole.site_and_use;
  if (!peephole.cells[index].record_plainly<U>(access, order, *peephole.horizon)) [[unlikely]]
    return false;
  if constexpr (U == Use::write) {
    ++*peephole.stores;
    std::memset(initialised, 1, Size);
  }
  return true;
}

/// Moves the peephole if the site's buffer has the address, in a page with cells of this size.
template <std::size_t Size, Use U>
[[gnu::noinline]] void check_elsewhere(const void* address, const void* code) {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  if (number - running.stack_bottom <
      (U == Use::read ? running.unchecked_reads : Fiber::stack_size))
    return;
  const unsigned site = number_of(code);
  if (site == 0) return check_access(address, Size, U, code);
  Buffer& buffer = *sites[site].buffer;
  const std::size_t offset = number - buffer.start;
  if ((offset | (Size - 1)) >= buffer.size || offset % Size != 0)
    return check_access(address, Size, U, code);
  History::Page& page = buffer.history.page_at(offset);
  if (page.key != work_numbers.quick + std::countr_zero(Size) || page.key == 0)
    return check_access(address, Size, U, code);
  const std::size_t first = offset & -History::page_size;
  Peephole& peephole = peephole_of(code);
  if (peephole.code == nullptr) list_peephole(peephole);
  peephole = {code,
              buffer.start + first,
              std::min(History::page_size, buffer.size - first) / Size,
              page.cells.data(),
              buffer.initialised.data() + first,
              &running.order.horizons[buffer.is_shared],
              &running.stores[buffer.is_shared],
              Access(0, 0, U, site).stamp};
  if (!settle_through<Size, U>(peephole, (offset - first) / Size))
    check_access(address, Size, U, code);
}

/// Settles most reads, writes and atomics, and hands the rest to `check_access`.
template <std::size_t Size, Use U>
[[gnu::always_inline]] inline void check_quickly(const void* address, const void* code) {
  const Peephole& peephole = peephole_of(code);
  // A misaligned address gives a huge index.
  const std::size_t index =
      std::rotr(reinterpret_cast<std::uintptr_t>(address) - peephole.start, std::countr_zero(Size));
  if (peephole.code != code || index >= peephole.count) [[unlikely]]
    return check_elsewhere<Size, U>(address, code);
  if (!settle_through<Size, U>(peephole, index)) [[unlikely]]
    check_access(address, Size, U, code);
}

}  // namespace kassay::emulator
