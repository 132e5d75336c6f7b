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

}  // namespace kassay::border
