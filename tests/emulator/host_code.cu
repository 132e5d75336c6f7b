// Functions that test the border between emulated and ordinary code.
#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace kassay::border {

/// Defined in ordinary code.
std::string ordinary_greeting();

std::string greet() {
  static const auto suffix = std::make_shared<std::string>("!");
  return ordinary_greeting() + *suffix;
}

void fail() { throw std::invalid_argument("from emulated code"); }

void overloaded(int /*unused*/) {}
void overloaded(double /*unused*/) {}

__global__ void store_index(int* out) { out[threadIdx.x] = threadIdx.x; }

void store_indices(int* out, int blocks, int threads) { store_index<<<blocks, threads>>>(out); }

__global__ void read_next_lane(double* out) { out[threadIdx.x] = __shfl_down_sync(~0U, 1.0, 1); }

void shuffle_in_partial_warp(double* out) { read_next_lane<<<1, 2>>>(out); }

namespace {

template <class T>
__global__ void wait_for(const volatile T* flag, double2 /*unused*/) {
  const long long start = clock64();
  while (*flag == 0 && clock64() - start < 2'000'000'000) __nanosleep(100);
}

}  // namespace

void wait_with_timeout(const int* flag) { wait_for<<<2, 3, 8>>>(flag, {}); }

int thread_limit_of_store_index() {
  cudaFuncAttributes attributes{};
  cudaFuncGetAttributes(&attributes, store_index);
  return attributes.maxThreadsPerBlock;
}

}  // namespace kassay::border
