// A program goes on after each finding, even within one thread, and gives each place once.
#include "expect.cuh"

using Ints = std::vector<int>;

__global__ void three_faults(int* out, int* total, const int* unset) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 7;                       // finding: overrun
  *total += 1;                      // finding: race
  if (unset[0] == 12345) __trap();  // finding: uninitialised read
}

void one_kernel_has_three_faults() {
  const Array<int> out(100), total(1);
  int* unset = nullptr;
  EXPECT_OK(cudaMalloc(&unset, sizeof(int)));
  three_faults<<<2, 64>>>(out.data(), total.data(), unset);
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT(out.values() == Ints(100, 7) && total.values() == Ints{128});
}

__global__ void lose_a_thread(int* out, int* on_host, int index) {
  int local[2] = {};
  if (threadIdx.x == 0) *on_host = 1;      // finding: host pointer
  if (threadIdx.x == 1) local[index] = 1;  // finding: overrun
  __syncthreads();
  out[threadIdx.x] = 5 + local[index % 2];
}

void what_cannot_be_done_ends_only_its_thread() {
  const Array<int> out(3);
  int on_host = 0;
  lose_a_thread<<<1, 3>>>(out.data(), &on_host, 9);
  EXPECT(out.values() == Ints{0, 0, 5} && on_host == 0);
}

__global__ void divide(int* out, int by) {
  out[threadIdx.x] = 6 / (by + threadIdx.x);  // finding: division by zero
}

void a_division_by_zero_is_no_crash() {
  const Array<int> out(2);
  divide<<<1, 2>>>(out.data(), 0);
  EXPECT(out.values()[1] == 6);
}

__global__ void wait_for_each_other(volatile int* flags) {
  while (flags[1 - blockIdx.x] == 0) {  // finding: deadlock
  }
  flags[blockIdx.x] = 1;
}

__global__ void wait_behind_barrier(int* flag) {
  if (threadIdx.x == 0) {
    while (atomicAdd(flag, 0) == 0) __nanosleep(10);  // finding: deadlock
  }
  __syncthreads();
  atomicExch(flag, 1);
}

__global__ void wait_for_all_blocks(unsigned* arrivals) {
  if (threadIdx.x != 0) return;
  atomicAdd(arrivals, 1);
  while (atomicAdd(arrivals, 0) < gridDim.x) {  // finding: deadlock
  }
}

void deadlocks_end() {
  const Array<int> flags(2);
  wait_for_each_other<<<2, 1>>>(flags.data());
  EXPECT(cudaDeviceSynchronize() == cudaErrorLaunchTimeout);
  wait_behind_barrier<<<1, 64>>>(flags.data());
  EXPECT(cudaDeviceSynchronize() == cudaErrorLaunchTimeout);
  const Array<unsigned> arrivals(1);
  wait_for_all_blocks<<<300, 1024>>>(arrivals.data());
  EXPECT(cudaDeviceSynchronize() == cudaErrorLaunchTimeout);
  cudaGetLastError();
}

__global__ void hand_back(volatile int* flag, int* data) {
  if (blockIdx.x == 1) {
    *data = 1;
    atomicExch(const_cast<int*>(flag), 1);
    return;
  }
  while (*flag == 0) {
  }
  data[1] = *data;  // finding: race
}

void a_spin_orders_nothing_without_fences() {
  const Array<int> flag(1), data(2);
  hand_back<<<2, 1>>>(flag.data(), data.data());
}

__global__ void read_what_other_warps_store(int* out) {
  __shared__ int common;
  if (threadIdx.x / 32 != 1) common = 9;
  __syncwarp();
  out[threadIdx.x] = common;  // finding: race
}

void agreeing_stores_order_no_other_warp() {
  const Array<int> out(96);
  read_what_other_warps_store<<<1, 96>>>(out.data());
}

__global__ void store(int* out) { *out = 3; }

void host_code_is_checked_too() {
  int* managed = nullptr;
  EXPECT_OK(cudaMallocManaged(&managed, sizeof(int)));
  store<<<1, 1>>>(managed);
  EXPECT(*managed == 3);  // finding: race
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT(*managed == 3);
  const Array<int> on_device(Ints{4});
  EXPECT(*on_device.data() == 4);  // finding: host access
  store<<<0, 1>>>(managed);        // finding: illegal launch
  EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
}

__global__ void accepted(int* out) {
  *out = threadIdx.x;  // kassay: accept race, since any thread's value will do
}

int main() {
  one_kernel_has_three_faults();
  what_cannot_be_done_ends_only_its_thread();
  a_division_by_zero_is_no_crash();
  deadlocks_end();
  a_spin_orders_nothing_without_fences();
  agreeing_stores_order_no_other_warp();
  host_code_is_checked_too();
  const Array<int> out(1);
  accepted<<<1, 4>>>(out.data());
  std::exit(verdict());
}
