// Kernels whose arithmetic differs between a device and plain C++ on x86.
#include "tests/faults/device_array.cuh"

namespace kassay::programs {

using testing::DeviceArray;

namespace {

template <class Real>
__global__ void convert(const Real* x, long long* out) {
  const int narrow = x[threadIdx.x];
  out[2 * threadIdx.x] = narrow;
  out[2 * threadIdx.x + 1] = static_cast<long long>(x[threadIdx.x]);
}

template <class Real>
std::vector<long long> convert_all(const std::vector<double>& values) {
  const DeviceArray<long long> out(2 * values.size());
  convert<Real>
      <<<1, values.size()>>>(DeviceArray(std::vector<Real>(values.begin(), values.end())), out);
  return out.to_host();
}

template <int Kernel>
__global__ void square_and_subtract(double x, double y, double* out) {
  out[Kernel] = x * x - y;
}

__global__ void square_and_subtract_rounded(double x, double y, double* out) {
  out[2] = __dmul_rn(x, x) - y;
  out[3] = __dadd_rn(x * (x + x), -2 * y);
}

__global__ void sum_in_last_lane(int* out, int value) {
  int own = threadIdx.x == 31 ? value : 0;
  for (int step = 16; step > 0; step /= 2) own += __shfl_down_sync(~0U, own, step);
  if (threadIdx.x == 0) atomicAdd(out, own);
}

__global__ void clear_rows(float* x, int width, bool is_wide) {
  const int row = blockIdx.y * gridDim.x + blockIdx.x;
  x[is_wide ? 2LL * row * width : 2 * row * width] = 0;
}

__global__ void clear_rows_unsigned(float* x, int width) {
  const int start = blockIdx.x * width;
  x[start] = 0;
}

}  // namespace

std::vector<long long> integers_of_doubles(const std::vector<double>& values) {
  return convert_all<double>(values);
}

std::vector<long long> integers_of_floats(const std::vector<double>& values) {
  return convert_all<float>(values);
}

/// Each is zero unless its multiply is fused.
std::vector<double> rounding_errors() {
  const double x = 1 + 0x1p-30, rounded_square = 1 + 0x1p-29;
  const DeviceArray<double> out(4);
  square_and_subtract<0><<<1, 1>>>(x, rounded_square, out);
  square_and_subtract<1><<<1, 1>>>(x, rounded_square, out);
  square_and_subtract_rounded<<<1, 1>>>(x, rounded_square, out);
  return out.to_host();
}

/// The last lane doubles its value at each step, and nothing uses that.
int sum_of_one_large_value(int value, int start) {
  const DeviceArray<int> out(std::vector{start});
  sum_in_last_lane<<<1, 32>>>(out, value);
  return out.to_host()[0];
}

void clear_by_signed_product(int side, bool is_wide) {
  clear_rows<<<dim3(side / 64, 64), 1>>>(DeviceArray<float>(1), side, is_wide);
}

void clear_by_unsigned_product(int side) {
  clear_rows_unsigned<<<side, 1>>>(DeviceArray<float>(1), side);
}

}  // namespace kassay::programs
