// Kernels whose threads race. The line marked "other" is the earlier of the two accesses.
#include <cooperative_groups.h>

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>

#include "tests/faults/accumulate.hpp"
#include "tests/faults/device_array.cuh"

namespace kassay::faults {

using testing::zeros;

__global__ void pass_between_blocks(double* x) {
  if (blockIdx.x == 1 && threadIdx.x == 3) x[0] = 1;  // other: race_across_blocks
  __syncthreads();
  if (blockIdx.x == 5 && threadIdx.x == 3) x[1] = x[0];  // fault: race_across_blocks
}
void race_across_blocks() { pass_between_blocks<<<8, 32>>>(zeros(2, "x")); }

__global__ void broadcast(double* out) {
  __shared__ double value;
  if (threadIdx.x == 0) value = 1;  // other: missing_syncthreads
  out[threadIdx.x] = value;         // fault: missing_syncthreads
}
void missing_syncthreads() { broadcast<<<1, 64>>>(zeros(64)); }

__global__ void pass_across_shuffle(double* out) {
  __shared__ double tile[32];
  tile[threadIdx.x] = 1;  // other: missing_syncwarp
  const unsigned partner = __shfl_xor_sync(~0U, threadIdx.x, 1);
  out[threadIdx.x] = tile[partner];  // fault: missing_syncwarp
}
void missing_syncwarp() { pass_across_shuffle<<<1, 32>>>(zeros(32)); }

__global__ void pass_between_half_warps(double* out) {
  __shared__ double tile[32];
  tile[threadIdx.x] = 1;  // other: syncwarp_with_too_few_lanes
  __syncwarp(threadIdx.x < 16 ? 0x0000FFFF : 0xFFFF0000);
  out[threadIdx.x] = tile[threadIdx.x ^ 16];  // fault: syncwarp_with_too_few_lanes
}
void syncwarp_with_too_few_lanes() { pass_between_half_warps<<<1, 32>>>(zeros(32)); }

__global__ void pass_between_warps(double* out) {
  __shared__ double tile[64];
  tile[threadIdx.x] = 1;  // other: syncwarp_across_warps
  __syncwarp();
  out[threadIdx.x] = tile[threadIdx.x ^ 32];  // fault: syncwarp_across_warps
}
void syncwarp_across_warps() { pass_between_warps<<<1, 64>>>(zeros(64)); }

__global__ void reuse_tile(double* out, int rounds) {
  __shared__ double tile[64];
  for (int round = 0; round < rounds; ++round) {
    tile[threadIdx.x] = round;  // other: missing_second_barrier
    __syncthreads();
    out[threadIdx.x] += tile[63 - threadIdx.x];  // fault: missing_second_barrier
  }
}
void missing_second_barrier() { reuse_tile<<<1, 64>>>(zeros(64), 2); }

__global__ void sum_plainly(double* total) {
  *total += 1;  // fault: plain_add, other: plain_add
}
void plain_add() { sum_plainly<<<1, 2>>>(zeros(1)); }

__global__ void sum_half_atomically(double* total) {
  atomicAdd(total, 1);                // other: plain_add_against_atomic
  if (threadIdx.x == 1) *total += 1;  // fault: plain_add_against_atomic
}
void plain_add_against_atomic() { sum_half_atomically<<<1, 2>>>(zeros(1)); }

__global__ void clear_and_count() {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;  // other: atomic_against_clearing
  atomicAdd(&count, 1);             // fault: atomic_against_clearing
}
void atomic_against_clearing() { clear_and_count<<<1, 2>>>(); }

__global__ void overwrite_what_all_read(double* x) {
  const double first = x[0];    // other: write_after_many_reads
  x[63 - threadIdx.x] = first;  // fault: write_after_many_reads
}
void write_after_many_reads() { overwrite_what_all_read<<<1, 64>>>(zeros(64)); }

__global__ void write_whole_then_part(double* x) {
  if (threadIdx.x == 0) x[0] = 1;                           // other: race_on_one_byte
  if (threadIdx.x == 1) reinterpret_cast<char*>(x)[5] = 1;  // fault: race_on_one_byte
}
void race_on_one_byte() { write_whole_then_part<<<1, 2>>>(zeros(1)); }

__device__ int winner;
__global__ void claim() {
  winner = blockIdx.x;  // fault: race_on_device_variable, other: race_on_device_variable
}
void race_on_device_variable() { claim<<<2, 1>>>(); }

__global__ void sum_through_function(double* total) {
  accumulate(total, 1);  // other: race_in_shared_inline_function
}
void race_in_shared_inline_function() { sum_through_function<<<1, 2>>>(zeros(1)); }

__global__ void pass_between_tiles(double* out) {
  __shared__ double slots[16];
  slots[threadIdx.x] = 1;  // other: sync_of_a_tile
  cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block()).sync();
  out[threadIdx.x] = slots[threadIdx.x ^ 8];  // fault: sync_of_a_tile
}
void sync_of_a_tile() { pass_between_tiles<<<1, 16>>>(zeros(16)); }

__global__ void reduce_twice(double* out) {
  using Reduce = cub::BlockReduce<double, 64>;
  __shared__ Reduce::TempStorage storage;
  const double a = Reduce(storage).Sum(1.0);  // other: block_reduce_reused
  const double b = Reduce(storage).Sum(2.0);  // fault: block_reduce_reused
  if (threadIdx.x == 0) *out = a + b;
}
void block_reduce_reused() { reduce_twice<<<1, 64>>>(zeros(1)); }

__global__ void scan_in_loop(int* x, int rounds) {
  using Scan = cub::BlockScan<int, 64, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  int& own = x[threadIdx.x];
  for (int round = 0; round < rounds; ++round) {
    Scan(storage).InclusiveSum(own, own);  // fault: block_scan_reused, other: block_scan_reused
  }
}
void block_scan_reused() { scan_in_loop<<<1, 64>>>(zeros<int>(64), 2); }

/// Only a width that is no power of two uses the storage.
__global__ void share_storage(int* x) {
  using Reduce = cub::WarpReduce<int, 7>;
  __shared__ Reduce::TempStorage one;
  if (threadIdx.x % 32 >= 7) return;
  x[threadIdx.x] = Reduce(one).Sum(1);  // fault: warp_storage_shared, other: warp_storage_shared
}
void warp_storage_shared() { share_storage<<<1, 64>>>(zeros<int>(64)); }

}  // namespace kassay::faults
