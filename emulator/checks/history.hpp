// The race rule: who last touched each part of a buffer, and whether that is ordered before now.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>

#include "emulator/runtime/limits.hpp"

namespace kassay::emulator {

/// Logical time. It advances at the start of each piece of work and each block, and at each
/// barrier, store, fence and flag. It never restarts, so that history needs no clearing.
using Epoch = std::uint64_t;

enum class Use : std::uint8_t {
  read,
  poll,  ///< A volatile read, which may watch what atomics and signals change.
  write,
  signal,  ///< A volatile write after a fence.
  echo,    ///< An earlier write, whose value another thread has stored again.
  atomic,
  block_atomic,
};

constexpr bool is_load(Use use) { return use <= Use::poll; }
constexpr bool is_store(Use use) { return use >= Use::write && use <= Use::echo; }
constexpr bool is_atomic(Use use) { return use >= Use::atomic; }

constexpr std::string_view to_string(Use use) {
  if (use == Use::block_atomic) return "block-scoped atomic update";
  return is_atomic(use) ? "atomic update" : is_store(use) ? "write" : "read";
}

/// Whether two uses of the same bytes need an order.
constexpr bool conflict(Use earlier, Use later, bool is_same_block) {
  if (earlier == later && (is_load(later) || later == Use::atomic)) return false;  // Most are.
  if (is_load(later) && (is_load(earlier) || earlier == Use::echo)) return false;
  if (is_store(earlier) && is_store(later)) return true;
  const auto is_plain = [](Use use) {
    return use == Use::read || use == Use::write || use == Use::echo;
  };
  return is_plain(earlier) || is_plain(later) ||
         (!is_same_block && (earlier == Use::block_atomic || later == Use::block_atomic));
}

/// Packed, because there are three for each element of every buffer.
struct [[gnu::packed]] Access {
  std::uint64_t stamp;
  std::int32_t site_offset;

  Access() = default;
  Access(Epoch epoch, int thread, Use use, const void* site)
      : stamp(epoch << 13 | thread << 3 | static_cast<int>(use)),
        site_offset(reinterpret_cast<std::intptr_t>(site) - origin()) {}

  Epoch epoch() const { return stamp >> 13; }
  int thread() const { return stamp >> 3 & 1023; }
  Use use() const { return static_cast<Use>(stamp & 7); }
  const void* site() const { return reinterpret_cast<const void*>(origin() + site_offset); }

 private:
  /// Any address in the program that holds both the emulator and the emulated code.
  static std::intptr_t origin() { return reinterpret_cast<std::intptr_t>(&origin); }
};

/// Whether this time falls in earlier work that no stream or event orders before the current work.
bool is_concurrent(Epoch epoch);

/// What is ordered before the running thread.
struct Order {
  Epoch now = 0;
  Epoch launch = 0, block = 0, barrier = 0;  ///< When each of these last started or was passed.
  Epoch settled = 0;                         ///< All work before this is ordered before the launch.
  int thread = 0;
  const Epoch* lanes = nullptr;  ///< For each lane of its warp, when a __syncwarp last joined them.

  /// Nothing before `horizon` matters: `settled` for global memory, the block for shared.
  bool is_past(Epoch epoch, Epoch horizon) const {
    return epoch < horizon || (epoch < launch && !is_concurrent(epoch));
  }

  bool follows(const Access& access, Epoch horizon) const {
    const Epoch epoch = access.epoch();
    if (epoch < barrier) return is_past(epoch, horizon) || epoch >= block;
    const int other = access.thread();
    return other == thread || (other / lanes_per_warp == thread / lanes_per_warp &&
                               epoch < lanes[other % lanes_per_warp]);
  }

  /// Whether such a use needs an order with the access, and no barrier or stream gives one.
  [[gnu::always_inline]] bool races(const Access& access, Use use, Epoch horizon) const {
    return conflict(access.use(), use, access.epoch() >= block) && !follows(access, horizon);
  }
};

class History {
 public:
  explicit History(std::size_t bytes = 0) : bytes_(bytes) {}

  /// Remembers the access, and returns an earlier one that it may race with, if any.
  [[gnu::always_inline]] const Access* record(std::size_t offset, std::size_t size,
                                              const Access& access, const Order& order,
                                              Epoch horizon) {
    for (Cell& cell : cells_of(offset, size)) {
      if (const Access* rival = cell.rival(access.use(), order, horizon)) return rival;
      cell.slot(access.use(), order, horizon) = access;
    }
    return nullptr;
  }

  /// Remembers an access that had no rival, and that later ones may have overtaken.
  void backdate(std::size_t offset, std::size_t size, const Access& access);

  struct Cell {
    Access write;
    Access others[2];  ///< Reads, atomics and echoes.

    [[gnu::always_inline]] const Access* rival(Use use, const Order& order, Epoch horizon) const {
      if (!order.follows(write, horizon) && order.races(write, use, horizon)) return &write;
      for (const Access& other : others) {
        if (order.races(other, use, horizon)) return &other;
      }
      return nullptr;
    }

    /// The entry whose loss hides the least.
    Access& slot(Use use, const Order& order, Epoch horizon) {
      if (use == Use::write || use == Use::signal) return write;
      for (Access& other : others) {
        const bool superseded = other.use() == use && order.follows(other, horizon);
        if (order.is_past(other.epoch(), horizon) || superseded) return other;
      }
      const Epoch first = others[0].epoch();
      return others[first >= order.block && first < order.barrier ? 0 : 1];
    }
  };

  std::span<Cell> cells_of(std::size_t offset, std::size_t size) {
    if (!cells_ || ((offset | size) & ((1 << shift_) - 1)) != 0) [[unlikely]] {
      refine(offset | size);
    }
    return {cells_.get() + (offset >> shift_), size >> shift_};
  }

 private:
  struct Free {
    void operator()(Cell* cells) const { std::free(cells); }
  };

  /// Makes the cells small enough that their size divides `multiple`.
  void refine(std::size_t multiple);

  std::size_t bytes_;
  int shift_ = 4;  ///< A cell covers 2^shift bytes: the largest unit that no access has split.
  std::unique_ptr<Cell, Free> cells_;
};

}  // namespace kassay::emulator
