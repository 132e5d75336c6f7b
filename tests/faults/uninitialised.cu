// Kernels that read what nothing has written.
#include "tests/faults/device_array.cuh"

namespace kassay::faults {

using testing::DeviceArray;
using testing::zeros;

__global__ void add_one(double* x) {
  x[threadIdx.x] += 1;  // fault: uninitialised_global, fault: uninitialised_after_copy
}
void uninitialised_global() { add_one<<<1, 4>>>(DeviceArray<double>(4, "fresh")); }

void uninitialised_after_copy() {
  const DeviceArray<double> source(4);
  const auto target = zeros(4, "target");
  cudaMemset(source, 0, 3 * sizeof(double));
  cudaMemcpy(target, source, 4 * sizeof(double), cudaMemcpyDeviceToDevice);
  add_one<<<1, 4>>>(target);
}

__global__ void inherit_from_first_block(double* out) {
  __shared__ double value;
  if (blockIdx.x == 0) value = 1;
  __syncthreads();
  out[blockIdx.x] = value;  // fault: uninitialised_shared
}
void uninitialised_shared() { inherit_from_first_block<<<2, 1>>>(zeros(2)); }

__global__ void count_without_clearing() {
  extern __shared__ int counts[];
  atomicAdd(counts, 1);  // fault: uninitialised_atomic
}
void uninitialised_atomic() { count_without_clearing<<<1, 2, sizeof(int)>>>(); }

}  // namespace kassay::faults
