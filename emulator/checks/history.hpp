// Who last touched each part of a buffer. It is kept page by page, from when a page is first
// touched, and pages that have not been used lately are packed.
#pragma once

#include <algorithm>
#include <bit>
#include <boost/intrusive/list_hook.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "emulator/checks/order.hpp"
#include "emulator/checks/packing.hpp"

namespace kassay::emulator {

/// The history of the largest aligned unit of a page that no access has split.
struct Cell {
  Access write;
  Access others[2];  ///< Reads, atomics, echoes and copies.

  /// Remembers a read, write or atomic, unless that needs more thought.
  template <Use U>
  [[gnu::always_inline]] bool record_plainly(Access access, const Order& order, Epoch horizon) {
    constexpr std::uint64_t unusual = std::uint64_t(Use::echo) << Access::use_shift;
    if constexpr (U == Use::atomic) {
      const auto is_no_rival = [&](Access other) {
        return other.use() == U || ((other.stamp & unusual) == 0 && other.stamp < horizon);
      };
      if (!order.plainly_follows(write, horizon) || !is_no_rival(others[0]) ||
          !is_no_rival(others[1]))
        return false;
      others[order.plainly_follows(others[0], horizon) ? 0 : 1] = access;
      return true;
    }
    if (((others[0].stamp | others[1].stamp) & unusual) != 0) [[unlikely]]
      return false;
    if (write.stamp >= horizon) {
      if (!order.plainly_follows(write, horizon)) [[unlikely]]
        return false;
      // Whatever races with a read of the thread's own write, races with that write.
      if (U == Use::read && write.shares_moment_with(access)) return true;
    }
    if constexpr (U == Use::read) {
      if (order.plainly_follows(others[0], horizon)) {
        others[0] = access;
      } else {
        others[1] = access;
      }
    } else {
      if (!order.plainly_follows(others[0], horizon) || !order.plainly_follows(others[1], horizon))
          [[unlikely]]
        return false;
      write = access;
    }
    return true;
  }

  [[gnu::always_inline]] const Access* rival(Use use, const Order& order, Epoch horizon) const {
    if (write.epoch() >= horizon && order.races(write, use, horizon)) return &write;
    for (const Access& other : others) {
      if (order.races(other, use, horizon)) return &other;
    }
    return nullptr;
  }

  /// Remembers an access in the entry whose loss hides the least.
  [[gnu::always_inline]] void record(Access access, const Order& order, Epoch horizon) {
    for (Access& other : others) {
      if (order.is_past(other.epoch(), horizon)) other = {};
    }
    const Use use = access.use();
    if (use == Use::write || use == Use::signal) {
      write = access;
    } else if (!is_load(use) || !write.shares_moment_with(access)) {
      others[slot_for(use, order, horizon)] = access;
    }
  }

 private:
  int slot_for(Use use, const Order& order, Epoch horizon) const {
    for (const int i : {0, 1}) {
      if (others[i].stamp == 0 || (others[i].use() == use && order.follows(others[i], horizon)))
        return i;
    }
    const Epoch first = others[0].epoch();
    return first < order.barrier && order.is_own_block(first) ? 0 : 1;
  }
};

/// Numbers the pieces of work, in steps that leave room for a page's shift.
struct WorkNumbers {
  static constexpr std::uint64_t step = 16;

  std::uint64_t current = step;
  std::uint64_t oldest_unfinished = 0;
  std::uint64_t first_of_era = 0;  ///< Logical time started again here.
  std::uint64_t quick = 0;         ///< `current`, or none while the quick check may not be used.
};

[[gnu::visibility("hidden")]] inline constinit WorkNumbers work_numbers;

class History {
 public:
  static constexpr int page_shift = 12;
  static constexpr std::size_t page_size = 1 << page_shift;

  struct Page : boost::intrusive::list_base_hook<
                    boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
    /// The number of the work that last used it, plus `shift`. Zero while it has no cells.
    std::uint64_t key = 0;
    std::vector<Cell> cells;
    int shift = 0;  ///< A cell covers 2^shift bytes.
    std::uint64_t last_work = 0;
    int unpackings = 0;  ///< In that work.
    Packed packed;

    ~Page();
  };

  explicit History(std::size_t bytes = 0) : bytes_(bytes) {}

  void prepare() {
    if (!pages_) pages_ = std::make_unique<Page[]>(bytes_ / page_size + 1);
  }

  /// Only once it is prepared.
  Page& page_at(std::size_t offset) const { return pages_[offset >> page_shift]; }

  /// Those of a range that lies in one page. They are valid until the next call for any history.
  [[gnu::always_inline]] std::span<Cell> cells_in_page(std::size_t offset, std::size_t size) {
    const int shift = std::countr_zero(offset | size | page_size);
    if (!pages_ || page_at(offset).key - work_numbers.current > static_cast<unsigned>(shift))
        [[unlikely]] {
      open(offset, shift);
    }
    Page& page = page_at(offset);
    return {page.cells.data() + (offset % page_size >> page.shift), size >> page.shift};
  }

  /// Calls `action` with each cell of a range.
  template <class Action>
  [[gnu::always_inline]] void for_each_cell(std::size_t offset, std::size_t size, Action action) {
    while (size != 0) {
      const std::size_t part = std::min(size, page_size - offset % page_size);
      for (Cell& cell : cells_in_page(offset, part)) action(cell);
      offset += part;
      size -= part;
    }
  }

  /// Remembers an access of the host or of a library, and returns one that it races with, if any.
  std::optional<Access> record(std::size_t offset, std::size_t size, Access access,
                               const Order& order);

  /// Remembers an access that had no rival, and that later ones may have overtaken.
  void backdate(std::size_t offset, std::size_t size, Access access);

 private:
  /// Makes a page ready for the current work, with cells of at most 2^shift bytes.
  void open(std::size_t offset, int shift);

  std::unique_ptr<Page[]> pages_;
  std::size_t bytes_;
};

}  // namespace kassay::emulator
