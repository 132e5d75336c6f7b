// A stand-in for CUB's warp-wide reduction. Only the first lane of a segment gets its result.
#pragma once

#include <bit>

#include "../../emulated/collective.hpp"

inline namespace kassay_emulated {
namespace cub {

template <class T, int Size = 32>
class WarpReduce : public kassay::emulator::WarpCollective<Size> {
 public:
  using kassay::emulator::WarpCollective<Size>::WarpCollective;

  template <class Combine>
  __device__ T Reduce(T input, Combine combine, int valid = Size) {
    const auto lanes = this->begin();
    const T result = lanes.reduce_to(valid, input, combine);
    return lanes.rank() == 0 ? result : kassay::emulator::undefined(result);
  }
  template <class Flag, class Combine>
  __device__ T HeadSegmentedReduce(T input, Flag is_head, Combine combine) {
    return reduce_segments(input, ballot(is_head), combine);
  }
  template <class Flag, class Combine>
  __device__ T TailSegmentedReduce(T input, Flag is_tail, Combine combine) {
    return reduce_segments(input, ballot(is_tail) << 1, combine);
  }

  __device__ T Sum(T input, int valid = Size) { return Reduce(input, std::plus(), valid); }
  template <class Flag>
  __device__ T HeadSegmentedSum(T input, Flag is_head) {
    return HeadSegmentedReduce(input, is_head, std::plus());
  }
  template <class Flag>
  __device__ T TailSegmentedSum(T input, Flag is_tail) {
    return TailSegmentedReduce(input, is_tail, std::plus());
  }

 private:
  __device__ unsigned ballot(bool vote) {
    const auto lanes = this->begin();
    return lanes.by_rank(__ballot_sync(lanes.mask, vote));
  }

  template <class Combine>
  __device__ T reduce_segments(T input, unsigned heads, Combine combine) {
    const auto lanes = this->begin();
    const unsigned rank = lanes.rank();
    const T result = lanes.reduce_to(std::countr_zero(heads & ~1U << rank), input, combine);
    return ((heads | 1) >> rank & 1) != 0 ? result : kassay::emulator::undefined(result);
  }
};

}  // namespace cub
}  // namespace kassay_emulated
