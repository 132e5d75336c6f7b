// The built-in functions of clusters. A launch with none has a cluster for each block.
#pragma once

#include "addresses.hpp"
#include "cooperation.hpp"
#include "kernel.hpp"
#include "synchronisation.hpp"

__device__ inline dim3 __clusterDim() { return kassay::emulator::position.cluster_shape; }
__device__ inline dim3 __clusterIdx() {
  const dim3 shape = __clusterDim();
  return {blockIdx.x / shape.x, blockIdx.y / shape.y, blockIdx.z / shape.z};
}
__device__ inline dim3 __clusterGridDimInClusters() {
  const dim3 shape = __clusterDim();
  return {gridDim.x / shape.x, gridDim.y / shape.y, gridDim.z / shape.z};
}
__device__ inline dim3 __clusterRelativeBlockIdx() {
  const dim3 shape = __clusterDim();
  return {blockIdx.x % shape.x, blockIdx.y % shape.y, blockIdx.z % shape.z};
}
__device__ inline unsigned __clusterRelativeBlockRank() {
  const dim3 shape = __clusterDim(), index = __clusterRelativeBlockIdx();
  return (index.z * shape.y + index.y) * shape.x + index.x;
}
__device__ inline unsigned __clusterSizeInBlocks() {
  const dim3 shape = __clusterDim();
  return shape.x * shape.y * shape.z;
}
__device__ inline unsigned __clusterDimIsSpecified() { return __clusterSizeInBlocks() > 1; }

__device__ inline void* __cluster_map_shared_rank(const void* address, unsigned rank) {
  return kassay::emulator::map_shared(address, rank);
}
__device__ inline unsigned __cluster_query_shared_rank(const void* address) {
  unsigned rank = 0;
  while (rank + 1 < __clusterSizeInBlocks() && __cluster_map_shared_rank(address, rank) != address)
    ++rank;
  return rank;
}
__device__ inline unsigned __isClusterShared(const void* address) { return __isShared(address); }
__device__ inline unsigned __isCtaShared(const void* address) {
  return __isShared(address) &&
         __cluster_query_shared_rank(address) == __clusterRelativeBlockRank();
}

__device__ inline void __cluster_barrier_arrive() { kassay::emulator::arrive_in_cluster(); }
__device__ inline void __cluster_barrier_arrive_relaxed() { kassay::emulator::arrive_in_cluster(); }
__device__ inline void __cluster_barrier_wait() { kassay::emulator::wait_in_cluster(); }
__device__ inline void __threadfence_cluster() { __threadfence(); }
