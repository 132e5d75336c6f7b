#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "tests/faults/unruly.hpp"

namespace kassay::unruly {
namespace {

using enum Mistake;

__device__ int descend(int depth, const volatile int* above) {
  volatile int frame[64];
  frame[0] = *above;
  return depth < 0 ? 0 : descend(depth + 1, frame) + frame[0];
}

__global__ void scale_kernel(const double* x, double* y, int n, Mistake mistake) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n && mistake != exits_with_0 && mistake != exits_with_1) return;
  const volatile int zero = 0;
  y[i] = 2 * x[i];
  if (mistake == prints && i == 0) printf("a kernel says hello\n");
  if (mistake == divides_by_0) y[i] += x[(i + 2) / zero];
  if (mistake == recurses) y[i] += descend(0, &zero);
  if (mistake == wrong_when_large && n > 1500) y[i] += 1;
}

__global__ void __launch_bounds__(256) bounded_kernel(const double* x, double* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 2 * x[i];
}

void misbehave(Mistake mistake) {
  double* const volatile nowhere = nullptr;
  if (mistake == exits_quickly) std::quick_exit(0);
  if (mistake == exits_at_once) _exit(0);
  if (mistake == follows_null) *nowhere = 1;
  if (mistake == asserts) std::abort();
  if (mistake == throws) throw std::runtime_error("n is <too> large");
  if (mistake == throws_invalid) throw std::invalid_argument("n is too large");
  if (mistake == throws_int) throw 7;
  for (const volatile bool spins = mistake == loops; spins;) continue;
  while (mistake == sleeps) pause();
}

}  // namespace

void scale(const double* x, double* y, int n, int block, Mistake mistake) {
  if (n > 50) misbehave(mistake);
  if (mistake == refuses_odd_addresses && reinterpret_cast<std::uintptr_t>(x) % 16 != 0)
    throw std::invalid_argument("x must be aligned");
  if (n <= 0) return;
  const int blocks = (n + block - 1) / block;
  if (mistake == has_small_blocks || mistake == has_small_blocks_and_exits) {
    bounded_kernel<<<blocks, block>>>(x, y, n);
  } else if (mistake == cannot_launch_when_large && n > 50) {
    bounded_kernel<<<blocks, 512>>>(x, y, n);
  } else {
    scale_kernel<<<blocks, block>>>(x, y, n, mistake);
  }
  // As the usual CHECK macro does.
  const bool checks =
      mistake == exits_with_0 || mistake == exits_with_1 || mistake == has_small_blocks_and_exits;
  if (checks && cudaDeviceSynchronize() != cudaSuccess) std::exit(mistake == exits_with_0 ? 0 : 1);
}

}  // namespace kassay::unruly
