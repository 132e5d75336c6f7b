// Work that no stream, event or fence orders, and captures that break the rules. The line marked
// "other" is the earlier of two accesses.
#include <cublas_v2.h>
#include <cufft.h>

#include "tests/faults/device_array.cuh"

namespace kassay::faults {

using testing::Event;
using testing::Pinned;
using testing::Stream;
using testing::zeros;

__global__ void produce(double* x) {
  *x = 1;  // other: race_on_x
}
__global__ void consume(const double* x, double* y) {
  *y = *x;  // fault: race_on_x
}

void missing_event_wait() {
  const auto x = zeros(1, "x"), y = zeros(1);
  const Stream first(cudaStreamDefault), second(cudaStreamDefault);
  produce<<<1, 1, 0, first>>>(x);
  consume<<<1, 1, 0, second>>>(x, y);
}

void event_recorded_too_early() {
  const auto x = zeros(1, "x"), y = zeros(1);
  const Stream first, second;
  const Event ready;
  cudaEventRecord(ready, first);
  produce<<<1, 1, 0, first>>>(x);
  cudaStreamWaitEvent(second, ready);
  consume<<<1, 1, 0, second>>>(x, y);
}

void wait_for_the_wrong_stream() {
  const auto x = zeros(1, "x"), y = zeros(1);
  const Stream first, second;
  produce<<<1, 1, 0, first>>>(x);
  cudaStreamSynchronize(second);
  consume<<<1, 1>>>(x, y);
}

void branches_of_a_graph() {
  const auto x = zeros(1, "x"), y = zeros(1);
  const Stream origin, branch;
  const testing::Graph graph(origin, [&] {
    testing::follow(branch, origin);
    produce<<<1, 1, 0, branch>>>(x);
    consume<<<1, 1, 0, origin>>>(x, y);
    testing::follow(origin, branch);
  });
  cudaGraphLaunch(graph, origin);
}

__global__ void increment(double* x) {
  *x += 1;  // fault: memset_in_default_stream, fault: staged_copy, other: blocking_copy_too_early
}

void staged_copy() {
  const auto x = zeros(1, "x");
  const Stream stream;
  const double one = 1;
  cudaMemcpy(x, &one, sizeof one, cudaMemcpyHostToDevice);  // other: staged_copy
  increment<<<1, 1, 0, stream>>>(x);
}

void query_ignored() {
  const auto x = zeros(1, "x"), y = zeros(1);
  const Stream stream;
  const Event done;
  produce<<<1, 1, 0, stream>>>(x);
  cudaEventRecord(done, stream);
  cudaEventQuery(done);
  consume<<<1, 1>>>(x, y);
}

void allocation_in_other_stream() {
  const Stream owner, user;
  double* x = nullptr;
  cudaMallocAsync(&x, 8, owner);   // other: allocation_in_other_stream
  cudaMemsetAsync(x, 0, 8, user);  // fault: allocation_in_other_stream
  cudaFree(x);
}

void memset_in_default_stream() {
  const auto x = zeros(1, "x");
  const Stream stream;
  cudaMemset(x, 0, sizeof(double));  // other: memset_in_default_stream
  increment<<<1, 1, 0, stream>>>(x);
}

void blocking_copy_too_early() {
  const auto x = zeros(1, "x");
  const Stream stream;
  double host = 0;
  increment<<<1, 1, 0, stream>>>(x);
  cudaMemcpy(&host, x, 8, cudaMemcpyDeviceToHost);  // fault: blocking_copy_too_early
}

void host_read_too_early() {
  const auto x = zeros(1);
  const Pinned<double> host(2);
  cudaMemcpyAsync(host, x, 8, cudaMemcpyDeviceToHost);  // other: host_read_too_early
  host[1] = host[0];                                    // fault: host_read_too_early
}

void host_write_too_early() {
  const auto x = zeros(1);
  const Pinned<double> host(1);
  cudaMemcpyAsync(x, host, 8, cudaMemcpyHostToDevice);  // other: host_write_too_early
  host[0] = 1;                                          // fault: host_write_too_early
}

void handle_left_behind() {
  cublasHandle_t blas = nullptr;
  cublasCreate(&blas);
  const auto a = zeros(1, "x"), c = zeros(1);
  const Stream stream;
  const double s = 1;
  const cublasOperation_t n = CUBLAS_OP_N;
  cudaMemsetAsync(a, 0, 8, stream);                            // other: handle_left_behind
  cublasDgemm(blas, n, n, 1, 1, 1, &s, a, 1, a, 1, &s, c, 1);  // fault: handle_left_behind
  cublasDestroy(blas);
}

void plan_in_two_streams() {
  cufftHandle plan = 0;
  cufftPlan1d(&plan, 4, CUFFT_Z2Z, 1);
  const auto a = zeros<double2>(4), b = zeros<double2>(4);
  const Stream stream;
  cufftExecZ2Z(plan, a, a, CUFFT_FORWARD);  // other: plan_in_two_streams
  cufftSetStream(plan, stream);
  cufftExecZ2Z(plan, b, b, CUFFT_FORWARD);  // fault: plan_in_two_streams
  cufftDestroy(plan);
}

template <class Work>
void capture(Work work, unsigned flags = cudaStreamNonBlocking) {
  const Stream stream(flags);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  work(stream);
}

void capture_of_default_stream() {
  cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal);  // fault: capture_of_default_stream
}

void wait_in_capture() {
  capture([](cudaStream_t stream) { cudaStreamSynchronize(stream); });  // fault: wait_in_capture
}

void device_wait_in_capture() {
  capture([](cudaStream_t) { cudaDeviceSynchronize(); });  // fault: device_wait_in_capture
}

void allocation_in_capture() {
  void* data = nullptr;
  capture([&](cudaStream_t) { cudaMalloc(&data, 8); });  // fault: allocation_in_capture
}

void plan_in_capture() {
  cufftHandle plan = 0;
  capture([&](cudaStream_t) { cufftPlan1d(&plan, 4, CUFFT_Z2Z, 1); });  // fault: plan_in_capture
}

void legacy_in_capture() {
  const auto x = zeros(1);
  const auto clear = [&](cudaStream_t) { cudaMemset(x, 0, 8); };  // fault: legacy_in_capture
  capture(clear, cudaStreamDefault);
}

void outside_event_in_capture() {
  const Event event;
  cudaEventRecord(event);
  capture(
      [&](cudaStream_t s) { cudaStreamWaitEvent(s, event); });  // fault: outside_event_in_capture
}

void fork_without_join() {
  const auto x = zeros(1);
  const Stream branch;
  capture([&](cudaStream_t origin) {
    testing::follow(branch, origin);
    produce<<<1, 1, 0, branch>>>(x);
    cudaGraph_t graph = nullptr;
    cudaStreamEndCapture(origin, &graph);  // fault: fork_without_join
  });
}

void graph_outlives_buffer() {
  const Stream stream;
  double* x = nullptr;
  cudaMalloc(&x, 8);                                             // other: graph_outlives_buffer
  const auto clear = [&] { cudaMemsetAsync(x, 0, 8, stream); };  // fault: graph_outlives_buffer
  const testing::Graph graph(stream, clear);
  cudaFree(x);
  cudaGraphLaunch(graph, stream);
}

enum class Fence { none, too_early, block_only };

__global__ void sum_in_last_block(volatile double* parts, unsigned* tickets, Fence fence) {
  if (fence == Fence::too_early) __threadfence();
  const_cast<double*>(parts)[blockIdx.x] = 1;  // other: unfenced
  if (fence == Fence::block_only) __threadfence_block();
  if (atomicInc(tickets, gridDim.x) == gridDim.x - 1) parts[2] = parts[0];  // fault: unfenced
}
void missing_fence() { sum_in_last_block<<<2, 1>>>(zeros(3), zeros<unsigned>(1), Fence::none); }
void fence_too_early() {
  sum_in_last_block<<<2, 1>>>(zeros(3), zeros<unsigned>(1), Fence::too_early);
}
void fence_too_narrow() {
  sum_in_last_block<<<2, 1>>>(zeros(3), zeros<unsigned>(1), Fence::block_only);
}

__global__ void wait_for_all_blocks(unsigned* arrived) {
  atomicAdd(arrived, 1);
  while (atomicAdd(arrived, 0) <= gridDim.x) __nanosleep(1);  // fault: absent, other: absent
}
void spin_on_absent_block() { wait_for_all_blocks<<<2, 1>>>(zeros<unsigned>(1)); }

__global__ void meet_for_ever(const int* never) {
  while (*never == 0) __syncthreads();  // fault: endless_loop_with_barrier
}
void endless_loop_with_barrier() { meet_for_ever<<<1, 64>>>(zeros<int>(1)); }

}  // namespace kassay::faults
