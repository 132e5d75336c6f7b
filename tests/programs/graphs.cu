// Graphs that are built node by node, that allocate, and that loop.
#include "expect.cuh"

// NOLINTBEGIN(bugprone-multi-level-implicit-pointer-conversion): so CUDA takes a kernel's arguments

using Ints = std::vector<int>;

__global__ void append_digit(int* number, int digit) { *number = 10 * *number + digit; }
__global__ void copy_one(int* target, const int* source) { *target = *source; }

cudaKernelNodeParams one_thread(const void* kernel, void** arguments) {
  return {const_cast<void*>(kernel), 1, 1, 0, arguments, nullptr};
}

cudaGraphNode_t add_digit(cudaGraph_t graph, std::vector<cudaGraphNode_t> after, int* number,
                          int digit) {
  void* arguments[] = {&number, &digit};
  const cudaKernelNodeParams kernel =
      one_thread(reinterpret_cast<const void*>(append_digit), arguments);
  cudaGraphNode_t node = nullptr;
  EXPECT_OK(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &kernel));
  return node;
}

void run(cudaGraphExec_t executable) {
  EXPECT_OK(cudaGraphLaunch(executable, nullptr));
  EXPECT_OK(cudaDeviceSynchronize());
}

void graph_of_nodes() {
  int *number = nullptr, *result = nullptr;
  EXPECT_OK(cudaMallocHost(&result, sizeof(int)));
  cudaGraph_t graph, child, clone;
  EXPECT_OK(cudaGraphCreate(&graph, 0));
  EXPECT_OK(cudaGraphCreate(&child, 0));
  const Array<int> memory(1);
  number = memory.data();

  // The nodes are added out of their order.
  cudaGraphNode_t last = add_digit(graph, {}, number, 3), fill, inner, copy, host;
  const cudaMemsetParams one = {number, 0, 1, sizeof(int), 1, 1};
  EXPECT_OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &one));
  add_digit(child, {}, number, 2);
  EXPECT_OK(cudaGraphAddChildGraphNode(&inner, graph, &fill, 1, child));
  EXPECT_OK(cudaGraphAddDependencies(graph, &inner, &last, nullptr, 1));
  EXPECT_OK(cudaGraphAddMemcpyNode1D(&copy, graph, &last, 1, result, number, sizeof(int),
                                     cudaMemcpyDeviceToHost));
  const cudaHostNodeParams negate = {[](void* value) { *static_cast<int*>(value) *= -1; }, result};
  EXPECT_OK(cudaGraphAddHostNode(&host, graph, &copy, 1, &negate));
  size_t nodes = 0, edges = 0;
  EXPECT_OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  EXPECT_OK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges));
  EXPECT(nodes == 5 && edges == 4);

  cudaGraphExec_t executable;
  EXPECT_OK(cudaGraphInstantiate(&executable, graph));
  run(executable);
  EXPECT(*result == -123);

  int digit = 4;
  void* arguments[] = {&number, &digit};
  const cudaKernelNodeParams kernel =
      one_thread(reinterpret_cast<const void*>(append_digit), arguments);
  EXPECT_OK(cudaGraphExecKernelNodeSetParams(executable, last, &kernel));
  run(executable);
  EXPECT(*result == -124);

  digit = 5;
  cudaGraphNode_t cloned;
  cudaGraphExecUpdateResultInfo info;
  EXPECT_OK(cudaGraphClone(&clone, graph));
  EXPECT_OK(cudaGraphNodeFindInClone(&cloned, last, clone));
  EXPECT_OK(cudaGraphKernelNodeSetParams(cloned, &kernel));
  EXPECT_OK(cudaGraphExecUpdate(executable, clone, &info));
  run(executable);
  EXPECT(*result == -125);

  EXPECT_OK(cudaGraphNodeSetEnabled(executable, last, 0));
  run(executable);
  EXPECT(*result == -12);
  EXPECT_OK(cudaGraphExecDestroy(executable));
  for (cudaGraph_t each : {graph, child, clone}) EXPECT_OK(cudaGraphDestroy(each));
  EXPECT_OK(cudaFreeHost(result));
}

void graph_that_allocates() {
  const Array<int> out(1);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  int* scratch = nullptr;
  EXPECT_OK(cudaStreamCreate(&stream));
  EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT_OK(cudaMallocAsync(&scratch, sizeof(int), stream));
  copy_one<<<1, 1, 0, stream>>>(scratch, out.data());
  append_digit<<<1, 1, 0, stream>>>(scratch, 7);
  copy_one<<<1, 1, 0, stream>>>(out.data(), scratch);
  EXPECT_OK(cudaFreeAsync(scratch, stream));
  EXPECT_OK(cudaStreamEndCapture(stream, &graph));
  EXPECT_OK(cudaGraphInstantiate(&executable, graph));
  EXPECT_OK(cudaGraphDestroy(graph));
  run(executable);
  run(executable);
  EXPECT(out.values() == Ints{77});
  EXPECT_OK(cudaGraphExecDestroy(executable));
  EXPECT_OK(cudaStreamDestroy(stream));
}

__global__ void while_below(const int* number, int limit, cudaGraphConditionalHandle condition) {
  cudaGraphSetConditional(condition, *number < limit);
}

void graph_that_loops() {
  const Array<int> memory(1);
  int *number = memory.data(), limit = 100;
  cudaGraph_t graph;
  cudaGraphNode_t loop, test;
  cudaGraphExec_t executable;
  EXPECT_OK(cudaGraphCreate(&graph, 0));
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
  cudaConditionalNodeParams& conditional = parameters.conditional;
  EXPECT_OK(
      cudaGraphConditionalHandleCreate(&conditional.handle, graph, 1, cudaGraphCondAssignDefault));
  conditional.type = cudaGraphCondTypeWhile;
  conditional.size = 1;
  EXPECT_OK(cudaGraphAddNode(&loop, graph, nullptr, nullptr, 0, &parameters));
  cudaGraphNode_t step = add_digit(conditional.phGraph_out[0], {}, number, 1);
  void* arguments[] = {&number, &limit, &conditional.handle};
  const cudaKernelNodeParams kernel =
      one_thread(reinterpret_cast<const void*>(while_below), arguments);
  EXPECT_OK(cudaGraphAddKernelNode(&test, conditional.phGraph_out[0], &step, 1, &kernel));
  EXPECT_OK(cudaGraphInstantiate(&executable, graph));
  run(executable);
  EXPECT(memory.values() == Ints{111});
  run(executable);
  EXPECT(memory.values() == Ints{1111});
  EXPECT_OK(cudaGraphExecDestroy(executable));
  EXPECT_OK(cudaGraphDestroy(graph));
}

// NOLINTEND(bugprone-multi-level-implicit-pointer-conversion)

int main() {
  require_device();
  graph_of_nodes();
  graph_that_allocates();
  graph_that_loops();
  return verdict();
}
