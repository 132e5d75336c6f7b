// The one path by which kernels are launched.
#pragma once

#include <cstdint>
#include <limits>
#include <string>

#include "kernels/runtime/check.cuh"

namespace kassay::cuda {

/// The thread's position in a one-dimensional launch. It does not wrap at 2^31.
__device__ inline Index thread_index() { return Index{blockIdx.x} * blockDim.x + threadIdx.x; }

__device__ inline Index thread_count() { return Index{gridDim.x} * blockDim.x; }

constexpr Index blocks_for(Index items, Index per_block) {
  return (items + per_block - 1) / per_block;
}

struct Geometry {
  Index blocks;
  dim3 block;
  std::size_t shared_bytes = 0;
};

/// Launches a one-dimensional grid, since only x may have more than 65535 blocks. An empty grid,
/// which CUDA refuses, does nothing.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), Geometry geometry, Context& context,
            const Arguments&... arguments) {
  if (geometry.blocks == 0) return;
  if (geometry.blocks > std::numeric_limits<std::int32_t>::max()) {
    throw Unlaunchable(std::to_string(geometry.blocks) + " blocks are more than a grid can hold");
  }
  const dim3 block = geometry.block;
  const Index threads = Index{block.x} * block.y * block.z;
  // Every kernel can have 256 threads, whatever its registers, so those need no query.
  if (threads > 256) {
    cudaFuncAttributes limits{};
    check(cudaFuncGetAttributes(&limits, kernel));
    if (threads > limits.maxThreadsPerBlock) {
      throw Unlaunchable("a block of " + std::to_string(threads) + " threads exceeds the " +
                         std::to_string(limits.maxThreadsPerBlock) + " that this kernel can have");
    }
  }
  const auto blocks = static_cast<unsigned>(geometry.blocks);
  kernel<<<blocks, block, geometry.shared_bytes, stream_of(context)>>>(arguments...);
  check(cudaGetLastError());
}

/// One thread an item, in blocks of the tuned size.
inline Geometry thread_per(Index items, const Context& context, int default_block = 256) {
  const int block = context.tuning("block", default_block);
  if (block < 1) throw Unlaunchable("a block needs at least one thread");
  return {blocks_for(items, block), dim3(block)};
}

/// One block of the tuned size for each tile.
inline Geometry block_per(Index tiles, const Context& context) {
  return {tiles, thread_per(0, context).block};
}

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), Index items, Context& context,
            const Arguments&... arguments) {
  launch(kernel, thread_per(items, context), context, arguments...);
}

}  // namespace kassay::cuda
