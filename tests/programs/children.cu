// Launches from device code that are in order, and must run in that order.
#include "expect.cuh"

namespace {

__global__ void append(int* number, int digit) { *number = 10 * *number + digit; }

__global__ void append_twice(int* number, int digit) {
  *number = 10 * *number + digit;
  append<<<1, 1>>>(number, digit + 1);
}

__global__ void in_streams(int* numbers) {
  int* const number = numbers + blockIdx.x;
  if (threadIdx.x == 1) *number = 1;
  __syncthreads();
  if (threadIdx.x != 0) return;
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, 5);
  append_twice<<<1, 1>>>(number, 2);
  append<<<1, 1>>>(number, 4);
}

__global__ void count_down(int* count, int left) {
  if (left > 0) count_down<<<1, 1, 0, cudaStreamTailLaunch>>>(count, left - 1);
  ++*count;
}

__global__ void joined_by_an_event(int* number) {
  cudaStream_t first, second;
  cudaEvent_t done;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
  append<<<1, 1, 0, first>>>(number, 1);
  cudaEventRecord(done, first);
  cudaStreamWaitEvent(second, done, 0);
  append<<<1, 1, 0, second>>>(number, 2);
  cudaEventDestroy(done);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
}

__global__ void add_up(int* values, int count) {
  for (int i = 1; i < count; ++i) values[0] += values[i];
}

__global__ void last_block_launches(int* values, int* arrivals) {
  values[blockIdx.x] = 1;
  __threadfence();
  if (atomicAdd(arrivals, 1) == gridDim.x - 1) add_up<<<1, 1>>>(values, gridDim.x);
}

__global__ void mark(int* found) { *found = 1; }
__global__ void all_mark(int* found) { mark<<<1, 1>>>(found); }

}  // namespace

int main() {
  require_device();
  const Array<int> numbers(2), count(1), joined(1), values(3), arrivals(1), found(1);
  in_streams<<<2, 2>>>(numbers.data());
  EXPECT(numbers.values() == std::vector{12345, 12345});
  count_down<<<1, 1>>>(count.data(), 999);
  EXPECT(count.values()[0] == 1000);
  joined_by_an_event<<<1, 1>>>(joined.data());
  EXPECT(joined.values()[0] == 12);
  last_block_launches<<<3, 1>>>(values.data(), arrivals.data());
  EXPECT(values.values()[0] == 3);
  all_mark<<<3, 1>>>(found.data());
  EXPECT(found.values()[0] == 1);
  return verdict();
}
