// Barriers, fences, shuffles and votes.
#pragma once

#include <cstdint>
#include <type_traits>

#include "bits.hpp"
#include "keywords.hpp"

namespace kassay::emulator {

enum class WarpOperation { synchronise, converge, vote, match, index, up, down, butterfly };

/// Returns the number of votes. Barriers are told apart by line, since the compiler may duplicate a
/// call.
__device__ int synchronise_block(int line, bool vote);
__device__ void synchronise_warp(unsigned mask);
__device__ unsigned vote_in_warp(unsigned mask, bool vote);
__device__ unsigned converge_in_warp(int line);
__device__ void fence(bool is_device_wide);
__device__ unsigned match_in_warp(unsigned mask, std::uint64_t bits);
__device__ std::uint64_t shuffle_in_warp(WarpOperation operation, unsigned mask, std::uint64_t bits,
                                         unsigned operand, int width);

/// Narrower types are promoted, as by CUDA's overloads.
template <class T>
concept WarpValue = OneOf<decltype(+T{}), int, unsigned, long, unsigned long, long long,
                          unsigned long long, float, double>;

template <WarpOperation Operation, class T>
__device__ T shuffle(unsigned mask, T value, unsigned operand, int width) {
  return from_bits<T>(shuffle_in_warp(Operation, mask, to_bits(value), operand, width));
}

}  // namespace kassay::emulator

#ifndef __CUDA__  // Clang has it built in.
inline void __syncthreads(int line = __builtin_LINE()) {
  kassay::emulator::synchronise_block(line, false);
}
#endif
__device__ inline int __syncthreads_count(int predicate, int line = __builtin_LINE()) {
  return kassay::emulator::synchronise_block(line, predicate != 0);
}
__device__ inline int __syncthreads_or(int predicate, int line = __builtin_LINE()) {
  return __syncthreads_count(predicate, line) != 0;
}
__device__ inline int __syncthreads_and(int predicate, int line = __builtin_LINE()) {
  return __syncthreads_count(!predicate, line) == 0;
}

__device__ inline void __syncwarp(unsigned mask = 0xFFFFFFFF) {
  kassay::emulator::synchronise_warp(mask);
}
__device__ inline void __threadfence_block() { kassay::emulator::fence(false); }
__device__ inline void __threadfence() { kassay::emulator::fence(true); }
__device__ inline void __threadfence_system() { kassay::emulator::fence(true); }

/// The most lanes that can be together here. A device may give fewer.
__device__ inline unsigned __activemask(int line = __builtin_LINE()) {
  return kassay::emulator::converge_in_warp(line);
}
__device__ inline unsigned __ballot_sync(unsigned mask, int predicate) {
  return kassay::emulator::vote_in_warp(mask, predicate != 0);
}
__device__ inline int __any_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
__device__ inline int __all_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, !predicate) == 0;
}
__device__ inline int __uni_sync(unsigned mask, int predicate) {
  const bool all = __all_sync(mask, predicate), any = __any_sync(mask, predicate);
  return all == any;
}
template <kassay::emulator::WarpValue T>
__device__ unsigned __match_any_sync(unsigned mask, T value) {
  return kassay::emulator::match_in_warp(mask, kassay::emulator::to_bits(+value));
}
template <kassay::emulator::WarpValue T>
__device__ unsigned __match_all_sync(unsigned mask, T value, int* are_equal) {
  const unsigned alike = __match_any_sync(mask, value);  // It has no lane that has ended.
  *are_equal = alike == __ballot_sync(mask, 1);
  return *are_equal ? alike : 0;
}

template <kassay::emulator::WarpValue T>
__device__ auto __shfl_sync(unsigned mask, T value, int lane, int width = 32) {
  using namespace kassay::emulator;
  return shuffle<WarpOperation::index>(mask, +value, lane, width);
}
template <kassay::emulator::WarpValue T>
__device__ auto __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  using namespace kassay::emulator;
  return shuffle<WarpOperation::up>(mask, +value, delta, width);
}
template <kassay::emulator::WarpValue T>
__device__ auto __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  using namespace kassay::emulator;
  return shuffle<WarpOperation::down>(mask, +value, delta, width);
}
template <kassay::emulator::WarpValue T>
__device__ auto __shfl_xor_sync(unsigned mask, T value, int lane_mask, int width = 32) {
  using namespace kassay::emulator;
  return shuffle<WarpOperation::butterfly>(mask, +value, lane_mask, width);
}
