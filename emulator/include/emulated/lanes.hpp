// Some lanes of a warp, and the collectives on which those of cooperative groups are built.
#pragma once

#include <cstdint>

#include "kernel.hpp"
#include "synchronisation.hpp"

namespace kassay::emulator {

__device__ inline unsigned thread_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ inline unsigned threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline unsigned long long block_in_grid() {
  return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

/// A position or a shape in blocks, as one in threads.
__device__ inline dim3 in_threads(dim3 blocks, dim3 extra) {
  return {blocks.x * blockDim.x + extra.x, blocks.y * blockDim.y + extra.y,
          blocks.z * blockDim.z + extra.z};
}

/// Members are ranked by lane. Every member must make each call, and none orders memory.
struct Lanes {
  unsigned mask;

  __device__ static unsigned own_lane() { return thread_in_block() % 32; }

  /// The caller's share of its warp, which is cut into parts of `size` lanes.
  __device__ static Lanes tile(unsigned size) {
    return {~0U >> (32 - size) << (own_lane() / size * size)};
  }

  __device__ unsigned size() const { return __builtin_popcount(mask); }
  __device__ unsigned rank() const { return __builtin_popcount(mask & ((1U << own_lane()) - 1)); }

  /// The members that are in a set of lanes, with a bit for each rank.
  __device__ unsigned by_rank(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned rest = mask, bit = 1; rest != 0; rest &= rest - 1, bit <<= 1) {
      if ((lanes & rest & -rest) != 0) ranks |= bit;
    }
    return ranks;
  }

  /// The value that the member of this rank offers, or the caller's own if there is none.
  template <class T>
  __device__ T from(unsigned source, T value) const {
    unsigned rest = mask;
    for (unsigned i = 0; i < source && rest != 0; ++i) rest &= rest - 1;
    const unsigned lane = rest != 0 ? __builtin_ctz(rest) : own_lane();
    std::uint64_t words[(sizeof value + 7) / 8] = {};
    __builtin_memcpy(words, static_cast<void*>(&value), sizeof value);
    for (std::uint64_t& word : words)
      word = shuffle_in_warp(WarpOperation::index, mask, word, lane, 32);
    __builtin_memcpy(static_cast<void*>(&value), words, sizeof value);
    return value;
  }

  template <class T>
  __device__ T previous(T value) const {
    return from(rank() - 1, value);
  }

  template <class T, class Combine>
  __device__ T reduce(T value, Combine combine) const {
    for (unsigned step = 1; step < size(); step *= 2) {
      const T later = from(rank() + step, value);
      if (rank() + step < size()) value = combine(value, later);
    }
    return from(0, value);
  }

  /// Combines the values up to and including the caller's own.
  template <class T, class Combine>
  __device__ T scan(T value, Combine combine) const {
    for (unsigned step = 1; step < size(); step *= 2) {
      const T earlier = from(rank() - step, value);
      if (rank() >= step) value = combine(earlier, value);
    }
    return value;
  }
};

}  // namespace kassay::emulator

#define KASSAY_REDUCE(name, result, ...)                              \
  template <kassay::emulator::OneOf<__VA_ARGS__> T>                   \
  __device__ T __reduce_##name##_sync(unsigned mask, T value) {       \
    const kassay::emulator::Lanes lanes{__ballot_sync(mask, 1)};      \
    return lanes.reduce(value, [](T a, T b) -> T { return result; }); \
  }

KASSAY_REDUCE(add, kassay::emulator::wrapping_sum(a, b), int, unsigned)
KASSAY_REDUCE(min, (a < b ? a : b), int, unsigned)
KASSAY_REDUCE(max, (a > b ? a : b), int, unsigned)
KASSAY_REDUCE(and, (a & b), unsigned)
KASSAY_REDUCE(or, (a | b), unsigned)
KASSAY_REDUCE(xor, (a ^ b), unsigned)

#undef KASSAY_REDUCE
