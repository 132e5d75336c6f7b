// Host code that misuses device memory, the runtime or a library.
#include <cublas_v2.h>
#include <cufft.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <vector>

#include "tests/faults/device_array.cuh"

namespace kassay::faults {

using testing::DeviceArray;
using testing::zeros;

void host_dereference() {
  const auto x = zeros(4, "x");
  cudaDeviceSynchronize();
  x.data()[1] = 1;  // fault: host_dereference
}

void wrong_copy_direction() {
  double host = 0;
  cudaMemcpy(&host, zeros(1, "x"), 8, cudaMemcpyHostToDevice);  // fault: wrong_copy_direction
}

void long_copy() {
  double host[3] = {};
  cudaMemcpy(zeros(2, "x"), host, sizeof host, cudaMemcpyHostToDevice);  // fault: long_copy
}

void long_2d_copy() {
  const auto in = zeros(8), out = zeros(7, "x");
  cudaMemcpy2DAsync(out, 32, in, 32, 32, 2, cudaMemcpyDeviceToDevice);  // fault: long_2d_copy
}

void overlapping_copy() {
  const auto x = zeros(4);
  cudaMemcpy(x + 1, x, 16, cudaMemcpyDeviceToDevice);  // fault: overlapping_copy
}

void long_memset() {
  cudaMemset(zeros(2, "x"), 0, 17);  // fault: long_memset
}

void double_free() {
  double* const dangling = zeros(1, "x").data();
  cudaFree(dangling);  // fault: double_free
}

void free_of_interior() {
  cudaFree(zeros(2) + 1);  // fault: free_of_interior
}

void short_fft_output() {
  cufftHandle plan = 0;
  cufftPlan2d(&plan, 2, 4, CUFFT_Z2Z);
  const auto in = zeros<double2>(8), out = zeros<double2>(7, "x");
  cufftExecZ2Z(plan, in, out, CUFFT_FORWARD);  // fault: short_fft_output
  cufftDestroy(plan);
}

void gemm_onto_uninitialised() {
  cublasHandle_t blas = nullptr;
  cublasCreate(&blas);
  const auto a = zeros(4);
  const DeviceArray<double> c(4, "x");
  const double one = 1;
  const cublasOperation_t n = CUBLAS_OP_N;
  cublasDgemm(blas, n, n, 2, 2, 2, &one, a, 2, a, 2, &one, c, 2);  // fault: gemm_onto_uninitialised
  cublasDestroy(blas);
}

/// It takes several blocks, and keys that must move.
void sort_in_place() {
  using cub::DeviceRadixSort;
  const int n = 20000;
  std::vector<int> falling(n);
  std::iota(falling.rbegin(), falling.rend(), 0);
  const DeviceArray<int> keys(falling);
  int* const k = keys;
  size_t bytes = 0;
  DeviceRadixSort::SortKeys(nullptr, bytes, k, k, n, 0, 8);
  const DeviceArray<char> s(bytes);
  DeviceRadixSort::SortKeys(s, bytes, k, k, n, 0, 8);  // fault: sort_in_place, other: sort_in_place
}

void scan_of_host_memory() {
  int host[4] = {};
  size_t bytes = 0;
  cub::DeviceScan::InclusiveSum(nullptr, bytes, +host, +host, 4);
  const DeviceArray<char> scratch(bytes);
  cub::DeviceScan::InclusiveSum(scratch, bytes, +host, +host, 4);  // fault: scan_of_host_memory
}

}  // namespace kassay::faults
