// For kernels in which each warp works alone. A block's last warp may have fewer than 32 lanes.
#pragma once

#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {

inline constexpr int warp_size = 32;

constexpr int warps_for(int threads) { return (threads + warp_size - 1) / warp_size; }

/// The calling thread's warp, in a one-dimensional block.
struct OwnWarp {
  int number = static_cast<int>(threadIdx.x / warp_size);  ///< In the block.
  int lane = static_cast<int>(threadIdx.x % warp_size);
  int lanes = min(warp_size, static_cast<int>(blockDim.x) - number * warp_size);

  __device__ OwnWarp() {}

  __device__ unsigned mask() const { return ~0U >> (warp_size - lanes); }
  __device__ void sync() const { __syncwarp(mask()); }
};

}  // namespace kassay::cuda
