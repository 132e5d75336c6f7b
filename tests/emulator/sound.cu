// Kernels whose threads share memory with no barrier, and that are correct all the same.
#include "tests/emulator/language.hpp"
#include "tests/faults/device_array.cuh"

namespace kassay::programs {

using testing::DeviceArray;
using testing::zeros;

namespace {

Values as_values(const DeviceArray<int>& array) {
  const std::vector<int> host = array.to_host();
  return {host.begin(), host.end()};
}

__global__ void store_alike(int* out, int value) {
  __shared__ volatile int copy;
  copy = value;
  for (int round = 0; round < 2; ++round) out[0] = copy;
  if (threadIdx.x % 3 == 1) out[1] = 1;
  __syncthreads();
  out[2] = out[1] + 1;
}

__device__ void raise_to(int* top, int value) {
  for (int guess = *top; guess < value;) {
    const int seen = atomicCAS(top, guess, value);
    guess = seen == guess ? value : seen;
  }
}

__global__ void find_largest(int* top) {
  if (blockIdx.x == 1) {
    raise_to(top, threadIdx.x);  // These never try to swap.
  } else {
    raise_to(top, 100 + threadIdx.x * 7 % 40 + blockIdx.x);
  }
}

__global__ void count_in_own_block(int* counts) {
  if (threadIdx.x % 2 == 0) atomicAdd_block(&counts[blockIdx.x], 1);
  atomicAdd(&counts[blockIdx.x], 1);
  atomicAdd_system(&counts[2], 1);
}

/// The message goes through a warp of the same block, and then through each later block.
__global__ void relay(int* message, volatile int* flags) {
  if (threadIdx.x % 32 != 0) return;
  const unsigned turn = 2 * blockIdx.x + threadIdx.x / 32;
  const bool is_first_warp = threadIdx.x == 0;
  while (turn > 0 && flags[turn - 1] == 0) __nanosleep(8);
  is_first_warp ? __threadfence() : __threadfence_block();
  if (turn == 0) message[0] = 7;
  if (turn == 2 * gridDim.x - 1) message[1] = message[0];
  is_first_warp ? __threadfence_block() : __threadfence();
  flags[turn] = 1;
}

__global__ void sum_past_cache(int* parts, unsigned* tickets) {
  parts[blockIdx.x] = blockIdx.x + 1;
  __threadfence();
  if (atomicAdd(tickets, 1) != gridDim.x - 1) return;
  parts[0] = __ldcg(&parts[0]) + atomicAdd(&parts[1], 0) + static_cast<volatile int*>(parts)[2];
  *tickets = 0;
}

/// Nothing is read through `in` once it is written, though the two share a buffer.
__global__ void accumulate_beside(const int* __restrict__ in, int* __restrict__ out) {
  const int* own = out + 1;
  const int* source = in;
  for (int round = 0; round < 2; ++round) {
    out[0] = source[0] + *in + 1;
    source = out;
  }
  out[1] = 5;
  out[2] = own[0] + (&in[1] == out);
}

}  // namespace

Values same_value_stores() {
  const auto out = zeros<int>(3);
  store_alike<<<3, 40>>>(out, 9);
  return as_values(out);
}

Values largest_by_swapping() {
  const auto top = zeros<int>(1);
  find_largest<<<3, 40>>>(top);
  return as_values(top);
}

Values scoped_counts() {
  const auto counts = zeros<int>(3);
  count_in_own_block<<<2, 40>>>(counts);
  return as_values(counts);
}

Values relayed_message() {
  const auto message = zeros<int>(2);
  relay<<<3, 64>>>(message, zeros<int>(6));
  return as_values(message);
}

Values sum_with_no_acquire_fence() {
  const auto parts = zeros<int>(3);
  sum_past_cache<<<3, 1>>>(parts, zeros<unsigned>(1));
  return as_values(parts);
}

Values restricted_halves() {
  const auto x = zeros<int>(4);
  accumulate_beside<<<1, 1>>>(x, x + 1);
  return as_values(x);
}

}  // namespace kassay::programs
