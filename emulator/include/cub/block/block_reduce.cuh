// A stand-in for CUB's block-wide reduction. Only the first thread gets the result.
#pragma once

#include "../../emulated/collective.hpp"

inline namespace kassay_emulated {
namespace cub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS,
  BLOCK_REDUCE_WARP_REDUCTIONS_NONDETERMINISTIC,
};

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1>
class BlockReduce : public kassay::emulator::BlockCollective<T, X, Y, Z> {
  using Base = kassay::emulator::BlockCollective<T, X, Y, Z>;

 public:
  using Base::Base;

  template <class Combine>
  __device__ T Reduce(T input, Combine combine, int valid = Base::threads) {
    const auto lanes = Base::lanes();
    T result = lanes.reduce_to(valid - 32 * Base::warp(), input, combine);
    if (lanes.rank() == 0) this->slots_[Base::warp()] = result;
    __syncthreads();
    if (Base::rank() != 0) return kassay::emulator::undefined(result);
    for (int warp = 1; warp < Base::warps && 32 * warp < valid; ++warp) {
      result = combine(result, this->slots_[warp]);
    }
    return result;
  }
  template <int Count, class Combine>
  __device__ T Reduce(T (&inputs)[Count], Combine combine) {
    return Reduce(Base::fold(inputs, combine), combine);
  }

  __device__ T Sum(T input, int valid = Base::threads) { return Reduce(input, std::plus(), valid); }
  template <int Count>
  __device__ T Sum(T (&inputs)[Count]) {
    return Reduce(inputs, std::plus());
  }
};

}  // namespace cub
}  // namespace kassay_emulated
