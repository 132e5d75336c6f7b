// Kernels as the CUDA samples and real projects write them.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda.h>
#include <device_launch_parameters.h>
#include <math_constants.h>

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/functional>

#include "tests/emulator/language.hpp"
#include "tests/faults/device_array.cuh"

namespace cg = cooperative_groups;

namespace kassay::programs {

using testing::DeviceArray;
using testing::zeros;

namespace {

template <class T>
Values as_values(const DeviceArray<T>& array) {
  const std::vector<T> host = array.to_host();
  return {host.begin(), host.end()};
}

__device__ float sum_in(cg::thread_group group, float* scratch, float value) {
  const unsigned rank = group.thread_rank();
  for (unsigned half = group.size() / 2; half > 0; half /= 2) {
    scratch[rank] = value;
    group.sync();
    if (rank < half) value += scratch[rank + half];
    cg::sync(group);
  }
  return value;
}

template <int Size>
__device__ float sum_by_shuffles(cg::thread_block_tile<Size> tile, float value) {
  for (int step = tile.size() / 2; step > 0; step /= 2) value += tile.shfl_down(value, step);
  return value;
}

__global__ void use_groups(float* out, unsigned watched) {
  extern __shared__ float scratch[];
  const cg::thread_block block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(warp);
  const cg::thread_group sixteen = cg::tiled_partition(block, 16);
  const float own = cg::this_grid().thread_rank();
  const int rank = block.thread_rank();
  const float got[] = {sum_in(block, scratch, 1) * (rank == 0),
                       sum_in(sixteen, scratch + (rank - sixteen.thread_rank()), own),
                       sum_by_shuffles<8>(tile, own),
                       cg::reduce(warp, own, cg::plus<float>()),
                       cg::reduce(tile, own, cg::greater<float>()),
                       1.F * cg::inclusive_scan(cg::binary_partition(warp, rank % 2 == 0), 1),
                       1.F * cg::exclusive_scan(warp, 2),
                       tile.shfl_xor(make_float3(0, 0, own), 1).z,
                       1.F * tile.ballot(rank % 4 == 1),
                       10.F * warp.meta_group_rank() + tile.meta_group_rank(),
                       1.F * __reduce_max_sync(~0U, rank)};
  if (block.thread_rank() != watched) return;
  for (int i = 0; i < 11; ++i) out[i] = got[i];
}

__device__ int take_slot(int* count) {
  const cg::coalesced_group active = cg::coalesced_threads();
  int first = 0;
  if (active.thread_rank() == 0) first = atomicAdd(count, active.size());
  return active.shfl(first, 0) + active.thread_rank();
}

__global__ void keep_multiples(int* kept, int* count, int factor) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i % factor == 0) kept[take_slot(count)] = i;
}

struct RunningTotal {
  int total;

  __device__ int operator()(int aggregate) {
    total += aggregate;
    return total - aggregate;
  }
};

template <int Threads>
__global__ void use_cub_in_block(int* out, int watched) {
  using Reduce = cub::BlockReduce<int, Threads>;
  using Scan = cub::BlockScan<int, Threads>;
  __shared__ union {
    typename Reduce::TempStorage reduce;
    typename Scan::TempStorage scan;
  } storage;
  const int own = threadIdx.x;
  int pair[2] = {1, 2}, scanned[2], inclusive = 0, aggregate = 0, carried = 0, largest = 0;
  const int sum = Reduce(storage.reduce).Sum(pair);
  __syncthreads();
  const int most = Reduce(storage.reduce).Reduce(own, cuda::maximum<>(), 35);
  __syncthreads();
  Scan(storage.scan).ExclusiveSum(pair, scanned, aggregate);
  __syncthreads();
  Scan(storage.scan).InclusiveSum(own, inclusive);
  __syncthreads();
  Scan(storage.scan).ExclusiveScan(own % 7, largest, -1, cuda::maximum<>());
  RunningTotal running{1000};
  for (int round = 0; round < 2; ++round) {
    __syncthreads();
    Scan(storage.scan).ExclusiveSum(1, carried, running);
  }
  if (own == 0) out[0] = sum, out[1] = most;
  if (own != watched) return;
  out[2] = scanned[1], out[3] = aggregate, out[4] = inclusive, out[5] = largest, out[6] = carried;
}

__global__ void use_cub_in_warps(double* out) {
  __shared__ cub::WarpReduce<double, 16>::TempStorage reduce[4];
  __shared__ cub::WarpScan<double>::TempStorage scan[2];
  const int own = threadIdx.x;
  const double sum = cub::WarpReduce<double, 16>(reduce[own / 16]).Sum(1.0 * own, 3);
  __syncwarp();
  const double segment =
      cub::WarpReduce<double, 16>(reduce[own / 16]).HeadSegmentedSum(1.0, own % 6 == 0);
  double before = 0, total = 0;
  cub::WarpScan<double>(scan[own / 32]).ExclusiveSum(0.5, before, total);
  if (own == 48) out[0] = sum, out[1] = segment, out[2] = before, out[3] = total;
}

__device__ unsigned finished_blocks = 0;

/// Every thread of a block writes, but only one fences or only one takes the ticket.
__global__ void sum_in_one_pass(volatile float* parts, float* total, bool all_fence) {
  __shared__ bool is_last;
  parts[blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x;
  if (all_fence) __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    if (!all_fence) __threadfence();
    is_last = atomicInc(&finished_blocks, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  for (unsigned i = threadIdx.x; i < gridDim.x * blockDim.x; i += blockDim.x)
    atomicAdd(total, parts[i]);
  if (threadIdx.x == 0) finished_blocks = 0;
}

__global__ void count_under_lock(int* lock, float* count) {
  while (atomicCAS(lock, 0, 1) != 0) __nanosleep(8);
  __threadfence();
  *count += 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void pass_along_blocks(volatile int* is_ready, float* values) {
  while (blockIdx.x > 0 && is_ready[blockIdx.x - 1] == 0) __nanosleep(8);
  __threadfence();
  values[blockIdx.x + 1] = values[blockIdx.x] + values[0] + 1;
  __threadfence();
  is_ready[blockIdx.x] = 1;
}

__global__ void evaluate_floats(float4* out, float half) {
  float sine = 0, cosine = 0;
  __sincosf(0 * half, &sine, &cosine);
  const cuFloatComplex z = cuCmulf(make_cuFloatComplex(half, 1), make_cuFloatComplex(0, 2));
  out[0] = make_float4(__expf(sine), cosine, __fdividef(1, half), rsqrtf(half * half));
  out[1] =
      make_float4(cuCrealf(z), __saturatef(3), __float2int_rn(5 * half), __float2int_rd(-half));
  out[2] = make_float4(fminf(CUDART_INF_F, half), cospif(2 * half), __brev(1U << 31),
                       sizeof(rsqrt(half)));
}

struct Padded {
  double value;
  int tag;
};

__host__ __device__ int architecture() {
#ifdef __CUDA_ARCH__
  return 1;
#else
  return 0;
#endif
}

__global__ void use_odd_memory(Padded* items, float* managed) {
  static int calls;
  items[0].value = 3;
  items[0].tag = 4;
  __syncthreads();
  items[1] = items[0];
  calls = 1;
  *managed += items[1].value + items[1].tag + calls + 10 * architecture();
}

}  // namespace

Values group_results(int thread) {
  const DeviceArray<float> out(11);
  use_groups<<<1, dim3(16, 4), 64 * sizeof(float)>>>(out, thread);
  return as_values(out);
}

Values compact_multiples(int factor) {
  const auto kept = zeros<int>((80 + factor - 1) / factor), count = zeros<int>(1);
  keep_multiples<<<2, 40>>>(kept, count, factor);
  return as_values(kept);
}

Values cub_block_results(int thread) {
  const DeviceArray<int> out(7);
  use_cub_in_block<72><<<1, 72>>>(out, thread);
  return as_values(out);
}

Values cub_warp_results() {
  const DeviceArray<double> out(4);
  use_cub_in_warps<<<1, 64>>>(out);
  return out.to_host();
}

Values hand_overs() {
  const DeviceArray<float> parts(5 * 40);
  const auto out = zeros<float>(7);
  sum_in_one_pass<<<5, 40>>>(parts, out, true);
  sum_in_one_pass<<<5, 40>>>(parts, out + 1, false);
  count_under_lock<<<3, 40>>>(zeros<int>(1), out + 2);
  pass_along_blocks<<<3, 1>>>(zeros<int>(3), out + 3);
  return as_values(out);
}

Values float_maths() {
  const DeviceArray<float> out(12);
  evaluate_floats<<<1, 1>>>(reinterpret_cast<float4*>(out.data()), 0.5F);
  return as_values(out);
}

Values odd_memory() {
  float* managed = nullptr;
  cudaMallocManaged(&managed, sizeof(float));
  *managed = 100;
  use_odd_memory<<<1, 1>>>(DeviceArray<Padded>(2), managed);
  cudaDeviceSynchronize();
  Values result{*managed};
  cudaFree(managed);
  return result;
}

}  // namespace kassay::programs
