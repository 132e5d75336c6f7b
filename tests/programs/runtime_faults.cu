// Misuse of the runtime and the libraries. Each marked line must be reported.
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>

#include "expect.cuh"

// NOLINTBEGIN(bugprone-multi-level-implicit-pointer-conversion): so CUDA takes a kernel's arguments

/// Clears the error that a fault leaves.
void recover() {
  cudaDeviceSynchronize();
  cudaGetLastError();
}

__global__ void read_peer(int* target, const int* source) {
  *target = *source;  // finding: overrun
}

__global__ void produce(int* x) { *x = 1; }
__global__ void consume(int* y, const int* x) {
  *y = *x;  // finding: race
}

void devices() {
  const Array<int> first(1);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaSetDevice(1);
  const Array<int> second(1);
  read_peer<<<1, 1>>>(second.data(), first.data());
  recover();
  produce<<<1, 1, 0, stream>>>(second.data());  // finding: invalid call

  // This waits for one device only.
  int* pinned = nullptr;
  cudaMallocHost(&pinned, sizeof(int));
  produce<<<1, 1>>>(pinned);
  cudaSetDevice(0);
  cudaDeviceSynchronize();
  *pinned = 2;  // finding: race
  cudaFreeHost(pinned);
  cudaFreeHost(pinned);  // finding: use after free
}

__device__ int table[2];

void calls() {
  int host[3] = {};
  cudaMemcpyToSymbol(host, host, sizeof(int));                      // finding: invalid call
  cudaMemcpyToSymbol(table, host, sizeof host);                     // finding: overrun
  const auto wait = [](void*) { cudaStreamSynchronize(nullptr); };  // finding: invalid call
  cudaLaunchHostFunc(nullptr, wait, nullptr);
}

cudaGraphNode_t add_kernel(cudaGraph_t graph, void* kernel, int* first, int* second = nullptr) {
  void* arguments[] = {&first, &second};
  const cudaKernelNodeParams parameters = {kernel, 1, 1, 0, arguments};
  cudaGraphNode_t node = nullptr;
  EXPECT_OK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  return node;
}

void graphs() {
  const Array<int> x(1), y(1);
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaGraphCreate(&graph, 0);
  cudaGraphNode_t nodes[3] = {
      add_kernel(graph, reinterpret_cast<void*>(produce), x.data()),
      add_kernel(graph, reinterpret_cast<void*>(consume), y.data(), x.data())};
  cudaMemAllocNodeParams allocation = {};
  allocation.bytesize = 4;
  cudaGraphAddMemAllocNode(&nodes[2], graph, nullptr, 0, &allocation);
  cudaGraphInstantiate(&executable, graph);
  cudaMemset(allocation.dptr, 0, 4);  // finding: use after free
  cudaGraphLaunch(executable, nullptr);

  nodes[2] = nodes[0];
  cudaGraphAddDependencies(graph, nodes, nodes + 1, nullptr, 2);
  cudaGraphInstantiate(&executable, graph);  // finding: invalid call
}

void allocation_that_is_never_freed() {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaGraphNode_t node;
  cudaMemAllocNodeParams allocation = {};
  allocation.bytesize = 4;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &allocation);  // finding: invalid call
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, nullptr);
  cudaGraphLaunch(executable, nullptr);
}

__global__ void fetch_unwritten(float* out, cudaTextureObject_t texture) {
  *out = tex2D<float>(texture, 0, 0);  // finding: uninitialised read
}
__global__ void fetch_own_write(float* data, cudaTextureObject_t texture) {
  data[0] = 1;
  data[1] = tex1Dfetch<float>(texture, 0);  // finding: race
}
__global__ void fetch_beyond_memory(float* out, cudaTextureObject_t texture) {
  *out = tex1Dfetch<float>(texture, 2);  // finding: overrun
}
__global__ void fetch_destroyed(float* out, cudaTextureObject_t texture) {
  *out = tex1Dfetch<float>(texture, 1);  // finding: use after free
}
__global__ void write_beyond_row(cudaSurfaceObject_t surface) {
  surf2Dwrite(1.0F, surface, 8, 0);  // finding: overrun
}

void textures() {
  const Array<float> data(2);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const cudaTextureDesc sampling = {};
  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaArray_t& array = resource.res.array.array;
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  cudaMallocArray(&array, &format, 2, 2, cudaArraySurfaceLoadStore);
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  fetch_unwritten<<<1, 1>>>(data.data(), texture);
  cudaCreateSurfaceObject(&surface, &resource);
  write_beyond_row<<<1, 1>>>(surface);
  recover();
  cudaMemcpy2DToArray(array, 4, 0, data.data(), 8, 8, 1, cudaMemcpyDefault);  // finding: overrun

  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {data.data(), format, 3 * sizeof(float)};
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  fetch_own_write<<<1, 1>>>(data.data(), texture);
  fetch_beyond_memory<<<1, 1>>>(data.data(), texture);
  recover();
  cudaDestroyTextureObject(texture);
  fetch_destroyed<<<1, 1>>>(data.data(), texture);
}

void libraries() {
  const Array<float> four(4);
  float *const x = four.data(), host = 0;
  cufftHandle plan;
  cufftPlan1d(&plan, 4, CUFFT_R2C, 1);
  cufftExecR2C(plan, x, reinterpret_cast<cufftComplex*>(x));  // finding: overrun

  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSscal(blas, 3, &host, x, 2);  // finding: overrun
  cublasSnrm2(blas, 4, x, 1, x);      // finding: host access
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
  cublasSscal(blas, 4, &host, x, 1);  // finding: host pointer

  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandGenerateUniform(generator, x, 5);  // finding: overrun
}

// NOLINTEND(bugprone-multi-level-implicit-pointer-conversion)

int main() {
  for (const auto test :
       {devices, calls, graphs, allocation_that_is_never_freed, textures, libraries}) {
    test();
    recover();
  }
  return verdict();
}
