// The real libcu++: its atomics, barriers and pipelines order memory as they promise.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/complex>
#include <numeric>

#include "check.cuh"

namespace {

namespace cg = cooperative_groups;

template <class T>
using Atomic = cuda::atomic_ref<T, cuda::thread_scope_device>;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

/// Each block waits for the one after it.
__global__ void count_down(int* flags, int* counts) {
  const unsigned own = blockIdx.x;
  if (own + 1 < gridDim.x) {
    Atomic<int>(flags[own + 1]).wait(0, cuda::memory_order_acquire);
    counts[own] = counts[own + 1] + 1;
  }
  Atomic<int>(flags[own]).store(1, cuda::memory_order_release);
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);
__device__ cuda::atomic<unsigned char, cuda::thread_scope_device> byte(0);

__global__ void take_turns(int* total) {
  lock.acquire();
  ++*total;
  lock.release();
  byte.fetch_add(1, cuda::memory_order_relaxed);
}

__global__ void sum_up(int* totals) {
  CHECK(byte.load() == 80);
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  cg::reduce_update_async(warp, Atomic<int>(totals[1]), 2, cg::plus<int>());
  const int place = cg::exclusive_scan_update(warp, Atomic<int>(totals[2]), 1);
  CHECK(place % 32 == static_cast<int>(warp.thread_rank()));
  CHECK(cuda::std::abs(cuda::std::complex<float>(3, 4)) == 5);
}

// The constructors of these shared variables never run, which clang-tidy takes for an error.
#pragma nv_diag_suppress static_var_with_dynamic_init
#ifdef __clang__
#undef __shared__
#define __shared__
#endif

__global__ void copy_with_barrier(const int* numbers) {
  const cg::thread_block block = cg::this_thread_block();
  __shared__ __align__(16) int tile[64];
  __shared__ Barrier barrier;
  if (threadIdx.x == 0) init(&barrier, block.size());
  block.sync();
  const int mirror = 63 - threadIdx.x;
  cuda::memcpy_async(block, tile, numbers, cuda::aligned_size_t<16>(sizeof tile), barrier);
  barrier.arrive_and_wait();
  CHECK(tile[mirror] == mirror);
  barrier.wait(barrier.arrive());
  cuda::memcpy_async(block, tile, numbers + 1, sizeof tile, barrier);
  barrier.arrive_and_wait();
  CHECK(tile[mirror] == mirror + 1);
}

__global__ void copy_in_stages(const int* numbers) {
  const cg::thread_block block = cg::this_thread_block();
  __shared__ __align__(16) int tiles[2][64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto pipeline = cuda::make_pipeline(block, &state);
  for (int used = 0, fetched = 0; used < 4; ++used) {
    for (; fetched < 4 && fetched < used + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched % 2], numbers + 64 * fetched, sizeof tiles[0],
                         pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    CHECK(tiles[used % 2][63 - threadIdx.x] == 64 * used + 63 - static_cast<int>(threadIdx.x));
    pipeline.consumer_release();
  }
}

}  // namespace

int main() {
  require_device();
  const Array<int> flags(4), counts(4), totals(3);
  count_down<<<4, 1>>>(flags.data(), counts.data());
  EXPECT(counts.values() == std::vector{3, 2, 1, 0});
  take_turns<<<2, 40>>>(totals.data());
  sum_up<<<2, 64>>>(totals.data());
  EXPECT(totals.values() == std::vector{80, 256, 128});

  std::vector<int> sequence(256);
  std::iota(sequence.begin(), sequence.end(), 0);
  const Array<int> numbers(sequence);
  copy_with_barrier<<<2, 64>>>(numbers.data());
  copy_in_stages<<<2, 64>>>(numbers.data());
  return verdict();
}
