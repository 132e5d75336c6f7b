// Threads and blocks that wait for one another, in whatever order they start.
#include <numeric>
#include <thread>

#include "expect.cuh"

using Ints = std::vector<int>;

__global__ void pass_backwards(volatile int* turn, int* order) {
  __shared__ int own;
  if (threadIdx.x == 0) own = blockIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) {
    while (*turn != static_cast<int>(gridDim.x - 1 - blockIdx.x)) {
    }
    __threadfence();
    order[0] = order[0] * 3 % 1009 + own;
    __threadfence();
    *turn = *turn + 1;
  }
  __syncthreads();
  if (threadIdx.x == 33) order[1 + blockIdx.x] = own;
}

void a_block_waits_for_later_ones() {
  constexpr int blocks = 100;
  const Array<int> turn(1), order(1 + blocks);
  pass_backwards<<<blocks, 64>>>(turn.data(), order.data());
  Ints expected(1 + blocks);
  std::iota(expected.begin() + 1, expected.end(), 0);
  for (int block = blocks; block-- > 0;) expected[0] = expected[0] * 3 % 1009 + block;
  EXPECT(order.values() == expected);
}

__global__ void wait_for_last_thread(int* out) {
  __shared__ int flag, value;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1) {
    value = 42;
    __threadfence_block();
    atomicExch(&flag, 1);
  }
  while (atomicAdd(&flag, 0) == 0) __nanosleep(10);
  __threadfence_block();
  out[threadIdx.x] = __shfl_xor_sync(~0U, value, 1);
}

void threads_wait_for_a_later_one() {
  const Array<int> out(96);
  wait_for_last_thread<<<1, 96>>>(out.data());
  EXPECT(out.values() == Ints(96, 42));
}

__device__ void wait_for_grid(unsigned* arrivals, unsigned round) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrivals, 1);
    while (atomicAdd(arrivals, 0) < round * gridDim.x) {
    }
    __threadfence();
  }
  __syncthreads();
}

__global__ void rotate(int* values, unsigned* arrivals, int rounds) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x, count = gridDim.x * blockDim.x;
  for (int round = 0; round < rounds; ++round) {
    const int next = values[(i + blockDim.x) % count];
    wait_for_grid(arrivals, 2 * round + 1);
    values[i] = next;
    wait_for_grid(arrivals, 2 * round + 2);
  }
}

void a_grid_makes_its_own_barrier() {
  constexpr int blocks = 12, threads = 32, rounds = 5;
  Ints start(blocks * threads), expected(start.size());
  std::iota(start.begin(), start.end(), 0);
  for (const int i : start) expected[i] = (i + rounds * threads) % (blocks * threads);
  const Array<int> values(start);
  const Array<unsigned> arrivals(1);
  rotate<<<blocks, threads>>>(values.data(), arrivals.data(), rounds);
  EXPECT(values.values() == expected);
}

/// It polls a flag that never changes, but its count does.
__global__ void search(const volatile int* found, int* tries) {
  int count = 0;
  while (*found == 0 && count < 20000) ++count;
  tries[blockIdx.x] = count;
}

void a_long_search_is_no_deadlock() {
  const Array<int> found(1), tries(3);
  search<<<3, 1>>>(found.data(), tries.data());
  EXPECT(tries.values() == Ints(3, 20000));
}

__global__ void answer(volatile int* words) {
  words[0] = 1;
  while (words[1] == 0) {
  }
  words[2] = words[1] + 1;
}

void a_kernel_waits_for_another_host_thread() {
  int* pinned = nullptr;
  EXPECT_OK(cudaMallocHost(&pinned, 3 * sizeof(int)));
  volatile int* const words = pinned;
  words[0] = words[1] = 0;
  std::thread asker([&] {
    while (words[0] == 0) std::this_thread::yield();
    words[1] = 6;
  });
  answer<<<1, 1>>>(words);
  EXPECT_OK(cudaDeviceSynchronize());
  asker.join();
  EXPECT(words[2] == 7);
}

__global__ void store_alike(int* out) {
  __shared__ int common;
  common = 9;
  __syncwarp();
  out[threadIdx.x] = common;
}

void warps_read_back_what_all_have_stored() {
  const Array<int> out(96);
  store_alike<<<1, 96>>>(out.data());
  EXPECT(out.values() == Ints(96, 9));
}

int main() {
  require_device();
  a_block_waits_for_later_ones();
  threads_wait_for_a_later_one();
  a_grid_makes_its_own_barrier();
  a_long_search_is_no_deadlock();
  warps_read_back_what_all_have_stored();
  a_kernel_waits_for_another_host_thread();
  return verdict();
}
