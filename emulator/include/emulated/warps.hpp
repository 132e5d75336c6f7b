// A tile of several warps, with the same collectives as Lanes.
#pragma once

#include "cooperation.hpp"
#include "lanes.hpp"

namespace kassay::emulator {

struct Warps {
  unsigned threads;

  __device__ unsigned size() const { return threads; }
  __device__ unsigned rank() const { return thread_in_block() % threads; }

  /// Returns the number of votes.
  __device__ int meet(bool vote = false) const {
    // Tiles are the nodes of a binary tree, and their barriers come after PTX's.
    return meet_at_barrier(16 + (1024 + thread_in_block()) / threads, threads, true, vote);
  }

  /// The value of the member of this rank, which all must agree on.
  template <class T>
  __device__ T from(unsigned source, T value) const {
    T& slot = slots<T>()[first_warp()];
    if (rank() == source) slot = value;
    meet();
    value = slot;
    meet();
    return value;
  }

  /// Combines the values up to and including the caller's own.
  template <class T, class Combine>
  __device__ T scan(T value, Combine combine) const {
    const unsigned warp = thread_in_block() / 32;
    value = Lanes{~0U}.scan(value, combine);
    if (Lanes::own_lane() == 31) slots<T>()[warp] = value;
    meet();
    for (unsigned other = warp; other > first_warp(); --other)
      value = combine(T(slots<T>()[other - 1]), value);
    meet();
    return value;
  }

  template <class T, class Combine>
  __device__ T reduce(T value, Combine combine) const {
    return from(threads - 1, scan(value, combine));
  }

  /// The value of the member before, or for the first its own.
  template <class T>
  __device__ T previous(T value) const {
    const unsigned warp = thread_in_block() / 32;
    if (Lanes::own_lane() == 31) slots<T>()[warp] = value;
    value = Lanes{~0U}.previous(value);
    meet();
    if (Lanes::own_lane() == 0 && rank() != 0) value = slots<T>()[warp - 1];
    meet();
    return value;
  }

 private:
  __device__ unsigned first_warp() const { return (thread_in_block() - rank()) / 32; }

  /// One for each warp of the block.
  template <class T>
  __device__ static T* slots() {
    __shared__ __align__(16) unsigned char tile_scratch[32 * sizeof(T)];
    return reinterpret_cast<T*>(tile_scratch);
  }
};

}  // namespace kassay::emulator
