// A host function that signals nothing is no wait. Each marked line must be reported.
#include <cmath>
#include <iostream>

#include "expect.cuh"

__global__ void produce(int* x) { *x = 1; }
__global__ void consume(int* y, const int* x) {
  *y = *x;  // finding: race
}
__global__ void overwrite(int* x) {
  *x = 2;  // finding: race
}
__global__ void overwrite_in_graph(int* x) {
  *x = 3;  // finding: race
}

cudaStream_t first, second;
int* pinned = nullptr;
double total = 0;

void log_progress(void* /*data*/) { std::printf("%g\n", total); }
[[gnu::noinline]] void add_root(int value) { total += std::cbrt(value); }
void collect(void* data) { add_root(*static_cast<int*>(data)); }

void host_does_not_wait_for_the_kernel() {
  produce<<<1, 1, 0, first>>>(pinned);
  cudaLaunchHostFunc(first, log_progress, nullptr);
  total += *pinned;  // finding: race
}

void host_does_not_wait_for_the_callback() {
  const auto store = [](cudaStream_t, cudaError_t error, void* data) {
    // NOLINTNEXTLINE(performance-avoid-endl): people write it, and g++ may inline a virtual call
    std::cout << "status " << error << std::endl;
    *static_cast<int*>(data) = 5;
  };
  cudaStreamAddCallback(first, store, pinned, 0);
  total += *pinned;  // finding: race
}

void other_stream_does_not_wait_for_the_kernel() {
  const Array<int> x(1), y(1);
  cudaDeviceSynchronize();
  produce<<<1, 1, 0, first>>>(x.data());
  cudaLaunchHostFunc(first, log_progress, nullptr);
  consume<<<1, 1, 0, second>>>(y.data(), x.data());
}

void other_stream_does_not_wait_for_the_function() {
  cudaLaunchHostFunc(first, collect, pinned);
  overwrite<<<1, 1, 0, second>>>(pinned);
}

void function_is_in_the_wrong_stream() {
  produce<<<1, 1, 0, first>>>(pinned);
  const auto add = [](void*) { total += *pinned; };  // finding: race
  cudaLaunchHostFunc(second, add, nullptr);
}

void graph_lacks_an_edge_from_its_host_node() {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaGraphNode_t node;
  void* arguments[] = {static_cast<void*>(&pinned)};
  const cudaHostNodeParams host = {collect, pinned};
  const cudaKernelNodeParams kernel = {reinterpret_cast<void*>(overwrite_in_graph), 1, 1, 0,
                                       arguments};
  cudaGraphCreate(&graph, 0);
  cudaGraphAddHostNode(&node, graph, nullptr, 0, &host);
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, first);
}

int main() {
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaMallocHost(&pinned, sizeof(int));
  for (const auto test :
       {host_does_not_wait_for_the_kernel, host_does_not_wait_for_the_callback,
        other_stream_does_not_wait_for_the_kernel, other_stream_does_not_wait_for_the_function,
        function_is_in_the_wrong_stream, graph_lacks_an_edge_from_its_host_node}) {
    test();
    cudaDeviceSynchronize();
  }
  return verdict();
}
