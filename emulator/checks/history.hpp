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
/// __syncthreads and __syncwarp. It never restarts, so that history needs no clearing.
using Epoch = std::uint64_t;

/// A poll is a volatile read, which may watch what atomics change.
enum class Use : std::uint8_t { read, write, atomic, poll };

constexpr std::string_view to_string(Use use) {
  return use == Use::write ? "write" : use == Use::atomic ? "atomic update" : "read";
}

constexpr bool conflict(Use a, Use b) {
  return a == Use::write || b == Use::write || (a != b && a != Use::poll && b != Use::poll);
}

/// Packed, because there are three for each element of every buffer.
struct [[gnu::packed]] Access {
  std::uint64_t stamp;
  std::int32_t site_offset;

  Access() = default;
  Access(Epoch epoch, int thread, Use use, const void* site)
      : stamp(epoch << 12 | thread << 2 | static_cast<int>(use)),
        site_offset(reinterpret_cast<std::intptr_t>(site) - origin()) {}

  Epoch epoch() const { return stamp >> 12; }
  int thread() const { return stamp >> 2 & 1023; }
  Use use() const { return static_cast<Use>(stamp & 3); }
  const void* site() const { return reinterpret_cast<const void*>(origin() + site_offset); }

 private:
  /// Any address in the program that holds both the emulator and the emulated code.
  static std::intptr_t origin() { return reinterpret_cast<std::intptr_t>(&origin); }
};

/// Whether this time falls in earlier work that no stream or event orders before the current work.
bool is_concurrent(Epoch epoch);

/// Whether a fence and a flag order this access before the running thread. See handover.hpp.
bool is_handed_over(const Access& access);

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
};

class History {
 public:
  explicit History(std::size_t bytes = 0) : bytes_(bytes) {}

  /// Remembers the access, and returns an earlier one that it races with, if any.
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

 private:
  struct Cell {
    Access write;
    Access others[2];  ///< Reads and atomics, neither of which conflicts with its own kind.

    const Access* rival(Use use, const Order& order, Epoch horizon) const {
      if (!order.follows(write, horizon) && !is_handed_over(write)) return &write;
      for (const Access& other : others) {
        if (conflict(use, other.use()) && !order.follows(other, horizon) &&
            !is_handed_over(other)) {
          return &other;
        }
      }
      return nullptr;
    }

    /// The entry whose loss hides the least.
    Access& slot(Use use, const Order& order, Epoch horizon) {
      if (use == Use::write) return write;
      for (Access& other : others) {
        const bool superseded = other.use() == use && order.follows(other, horizon);
        if (order.is_past(other.epoch(), horizon) || superseded) return other;
      }
      const Epoch first = others[0].epoch();
      return others[first >= order.block && first < order.barrier ? 0 : 1];
    }
  };
  struct Free {
    void operator()(Cell* cells) const { std::free(cells); }
  };

  std::span<Cell> cells_of(std::size_t offset, std::size_t size) {
    if (!cells_ || ((offset | size) & ((1 << shift_) - 1)) != 0) [[unlikely]] {
      refine(offset | size);
    }
    return {cells_.get() + (offset >> shift_), size >> shift_};
  }

  /// Makes the cells small enough that their size divides `multiple`.
  void refine(std::size_t multiple);

  std::size_t bytes_;
  int shift_ = 4;  ///< A cell covers 2^shift bytes: the largest unit that no access has split.
  std::unique_ptr<Cell, Free> cells_;
};

}  // namespace kassay::emulator
