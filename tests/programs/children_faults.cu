// Launches from device code that race with their parent, or with each other.
#include "expect.cuh"

namespace {

__global__ void copy_second(int* x) {
  x[0] = x[1];  // finding: race
}

__global__ void launch_before_the_barrier(int* x) {
  x[threadIdx.x] = 1;
  if (threadIdx.x == 0) copy_second<<<1, 1>>>(x);
}

__global__ void give_answer(int* x) {
  x[0] = 42;  // finding: race
}

__global__ void read_without_waiting(int* x) {
  give_answer<<<1, 1>>>(x);
  x[1] = x[0];
}

__global__ void copy_first(int* x) {
  x[2] = x[0];  // finding: race
}

__global__ void launch_from_the_last_block(int* x) {
  x[blockIdx.x] = 2;
  if (blockIdx.x == 1) copy_first<<<1, 1>>>(x);
}

__global__ void count_up(int* x) {
  ++x[0];  // finding: race
}

__global__ void count_from_each_block(int* x) { count_up<<<1, 1>>>(x); }

__global__ void count_down(int* x) {
  --x[0];  // finding: race
}

__global__ void count_and_forget(int* x) {
  for (int i = 0; i < 2; ++i) count_down<<<1, 1, 0, cudaStreamFireAndForget>>>(x);
}

}  // namespace

int main() {
  const Array<int> x(3);
  launch_before_the_barrier<<<1, 2>>>(x.data());
  read_without_waiting<<<1, 1>>>(x.data());
  launch_from_the_last_block<<<2, 1>>>(x.data());
  count_from_each_block<<<2, 1>>>(x.data());
  count_and_forget<<<1, 1>>>(x.data());
  return verdict();
}
