// A whole program with a common bug, which kassay-nvcc finds.
#include <cstdio>

constexpr int bin_count = 16;

__global__ void count(int* bins) {
  const int bin = (blockIdx.x * blockDim.x + threadIdx.x) % bin_count;
  bins[bin] += 1;  // It needs atomicAdd.
}

int main() {
  int* bins = nullptr;
  cudaMalloc(&bins, bin_count * sizeof(int));
  cudaMemset(bins, 0, bin_count * sizeof(int));
  count<<<4, 64>>>(bins);
  int first = 0;
  cudaMemcpy(&first, bins, sizeof first, cudaMemcpyDeviceToHost);
  std::printf("The first bin has %d.\n", first);
}
