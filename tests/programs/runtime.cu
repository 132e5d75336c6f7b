// The runtime API: memory, copies, devices, launches by address, graphs and textures.
#include <atomic>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <thread>

#include "expect.cuh"

// NOLINTBEGIN(bugprone-multi-level-implicit-pointer-conversion): so CUDA takes a kernel's arguments

using Ints = std::vector<int>;
using Floats = std::vector<float>;

__global__ void append_digit(int* number, int digit) { *number = 10 * *number + digit; }
__global__ void copy_one(int* target, const int* source) { *target = *source; }

void copies_of_boxes() {
  Ints host(4 * 3 * 2), back(2 * 2 * 2);
  std::iota(host.begin(), host.end(), 0);
  const cudaExtent whole = make_cudaExtent(4 * sizeof(int), 3, 2);
  cudaPitchedPtr device;
  EXPECT_OK(cudaMalloc3D(&device, whole));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(host.data(), 4 * sizeof(int), 4, 3);
  copy.dstPtr = device;
  copy.extent = whole;
  copy.kind = cudaMemcpyHostToDevice;
  EXPECT_OK(cudaMemcpy3D(&copy));
  EXPECT_OK(cudaMemset3D(device, 0, make_cudaExtent(2 * sizeof(int), 2, 2)));
  copy.srcPtr = device;
  copy.srcPos = make_cudaPos(sizeof(int), 1, 0);
  copy.dstPtr = make_cudaPitchedPtr(back.data(), 2 * sizeof(int), 2, 2);
  copy.extent = make_cudaExtent(2 * sizeof(int), 2, 2);
  copy.kind = cudaMemcpyDeviceToHost;
  EXPECT_OK(cudaMemcpy3D(&copy));
  EXPECT(back == Ints{0, 6, 9, 10, 0, 18, 21, 22});
  EXPECT_OK(cudaFree(device.ptr));
}

__device__ int table[4] = {1, 2, 3, 4};

void symbols() {
  const int nine = 9;
  Ints back(4);
  size_t bytes = 0;
  EXPECT_OK(cudaMemcpyToSymbol(table, &nine, sizeof nine, 2 * sizeof(int)));
  EXPECT_OK(cudaGetSymbolSize(&bytes, table));
  EXPECT_OK(cudaMemcpyFromSymbol(back.data(), table, bytes));
  EXPECT(back == Ints{1, 2, 9, 4});
}

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes;
  EXPECT_OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

void registered_memory() {
  Ints host(1024, 4);
  EXPECT_OK(cudaHostRegister(host.data(), 1024 * sizeof(int), cudaHostRegisterMapped));
  EXPECT(cudaHostRegister(host.data(), 8, 0) == cudaErrorHostMemoryAlreadyRegistered);
  EXPECT(std::strcmp(cudaGetErrorName(cudaGetLastError()),
                     "cudaErrorHostMemoryAlreadyRegistered") == 0);
  EXPECT(type_of(&host[5]) == cudaMemoryTypeHost);
  append_digit<<<1, 1>>>(&host[5], 2);
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT(host[5] == 42);
  EXPECT_OK(cudaHostUnregister(host.data()));
  EXPECT(type_of(host.data()) == cudaMemoryTypeUnregistered);
  EXPECT(type_of(Array<int>(1).data()) == cudaMemoryTypeDevice);
}

void host_function_that_signals() {
  int* pinned = nullptr;
  EXPECT_OK(cudaMallocHost(&pinned, sizeof(int)));
  *pinned = 4;
  append_digit<<<1, 1>>>(pinned, 2);
  std::atomic<bool> is_done = false;
  const auto signal = [](void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; };
  EXPECT_OK(cudaLaunchHostFunc(nullptr, signal, &is_done));
  while (!is_done) std::this_thread::yield();
  EXPECT(*pinned == 42);
  EXPECT_OK(cudaFreeHost(pinned));
}

void pools() {
  cudaMemPool_t pool;
  EXPECT_OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  const auto used = [&] {
    std::uint64_t bytes = 0;
    EXPECT_OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
    return bytes;
  };
  int* data = nullptr;
  EXPECT_OK(cudaMallocAsync(&data, 4096, pool, nullptr));
  EXPECT(used() == 4096);
  EXPECT_OK(cudaFreeAsync(data, nullptr));
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT(used() == 0);
}

__device__ int counter = 5;

__global__ void count(int* seen) { *seen = ++counter; }

void two_devices() {
  int can = 0;
  if (cudaDeviceCanAccessPeer(&can, 1, 0) != cudaSuccess || can == 0) {
    cudaGetLastError();
    return;
  }
  const Array<int> first(1);
  count<<<1, 1>>>(first.data());
  count<<<1, 1>>>(first.data());
  std::thread([&] {
    EXPECT_OK(cudaSetDevice(1));
    const Array<int> second(3);
    count<<<1, 1>>>(second.data() + 2);
    EXPECT_OK(cudaMemcpyPeer(second.data(), 1, first.data(), 0, sizeof(int)));
    EXPECT_OK(cudaDeviceEnablePeerAccess(0, 0));
    append_digit<<<1, 1>>>(first.data(), 2);
    copy_one<<<1, 1>>>(second.data() + 1, first.data());
    EXPECT(second.values() == Ints{7, 72, 6});
    EXPECT_OK(cudaDeviceDisablePeerAccess(0));
  }).join();
  int device = -1;
  EXPECT_OK(cudaGetDevice(&device));
  EXPECT(device == 0);
  count<<<1, 1>>>(first.data());
  EXPECT(first.values() == Ints{8});
}

void launches_by_address() {
  const Array<int> number(1);
  int *address = number.data(), digit = 1;
  void* arguments[] = {&address, &digit};
  EXPECT_OK(cudaLaunchKernel(append_digit, 1, 1, arguments));
  digit = 2;
  EXPECT_OK(cudaLaunchCooperativeKernel(append_digit, 1, 1, arguments));
  const cudaLaunchConfig_t configuration = {1, 1};
  EXPECT_OK(cudaLaunchKernelEx(&configuration, append_digit, address, '\3'));
  EXPECT(number.values() == Ints{123});

  int grid = 0, block = 0, multiprocessors = 0, resident = 0;
  EXPECT_OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, append_digit, 0, 256));
  EXPECT_OK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  EXPECT_OK(cudaDeviceGetAttribute(&resident, cudaDevAttrMaxThreadsPerMultiProcessor, 0));
  EXPECT(block == 256 && grid * block == multiprocessors * resident);
}

__global__ void queue_from_device(int* numbers) {
  append_digit<<<1, 1>>>(numbers, 7);
  cudaMemcpyAsync(numbers + 1, numbers, sizeof(int), cudaMemcpyDeviceToDevice);
}

void copy_from_device_code() {
  const Array<int> numbers(2);
  queue_from_device<<<1, 1>>>(numbers.data());
  EXPECT(numbers.values() == Ints{7, 7});
}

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

template <class T>
void fill_array(cudaArray_t array, std::vector<T> values) {
  cudaMemcpy3DParms copy = {};
  EXPECT_OK(cudaArrayGetInfo(nullptr, &copy.extent, nullptr, array));
  copy.extent.height += copy.extent.height == 0;
  copy.extent.depth += copy.extent.depth == 0;
  copy.srcPtr = make_cudaPitchedPtr(values.data(), copy.extent.width * sizeof(T), copy.extent.width,
                                    copy.extent.height);
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  EXPECT_OK(cudaMemcpy3D(&copy));
}

template <class T>
cudaResourceDesc array_of(cudaExtent extent, const std::vector<T>& values, unsigned flags = 0) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaResourceDesc resource = {cudaResourceTypeArray};
  EXPECT_OK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
  fill_array(resource.res.array.array, values);
  return resource;
}

template <class Fetch>
__global__ void fetch_each(float* values, cudaTextureObject_t texture, Fetch fetch) {
  values[threadIdx.x] = fetch(texture, values[threadIdx.x]);
}

/// What `fetch` gives at each of these coordinates.
template <class Fetch>
Floats fetched(const cudaResourceDesc& resource, const cudaTextureDesc& sampling,
               const Floats& places, Fetch fetch) {
  cudaTextureObject_t texture = 0;
  EXPECT_OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  const Array<float> values(places);
  fetch_each<<<1, places.size()>>>(values.data(), texture, fetch);
  const Floats result = values.values();
  EXPECT_OK(cudaDestroyTextureObject(texture));
  return result;
}

cudaTextureDesc sampling(cudaTextureFilterMode filter,
                         cudaTextureAddressMode mode = cudaAddressModeClamp,
                         bool is_normalised = false) {
  cudaTextureDesc description = {{mode, mode, mode}, filter};
  description.normalizedCoords = is_normalised;
  return description;
}

void textures_of_one_dimension() {
  const cudaResourceDesc line = array_of<float>({4, 0, 0}, {10, 20, 30, 286});
  const auto at = [] __device__(cudaTextureObject_t t, float x) { return tex1D<float>(t, x); };
  const Floats outside = {-0.375F, -0.125F, 0.375F, 1.125F, 1.375F};
  EXPECT(fetched(line, sampling(cudaFilterModePoint, cudaAddressModeClamp, true), outside, at) ==
         Floats{10, 10, 20, 286, 286});
  EXPECT(fetched(line, sampling(cudaFilterModePoint, cudaAddressModeBorder, true), outside, at) ==
         Floats{0, 0, 20, 0, 0});
  EXPECT(fetched(line, sampling(cudaFilterModePoint, cudaAddressModeWrap, true), outside, at) ==
         Floats{30, 286, 20, 10, 20});
  EXPECT(fetched(line, sampling(cudaFilterModePoint, cudaAddressModeMirror, true), outside, at) ==
         Floats{20, 10, 20, 286, 30});
  // The weight of 2.6 is 26 / 256, not a tenth.
  EXPECT(fetched(line, sampling(cudaFilterModeLinear), {0.25F, 1, 1.75F, 2.6F}, at) ==
         Floats{10, 15, 22.5F, 56});

  cudaTextureDesc fractions = sampling(cudaFilterModePoint);
  fractions.readMode = cudaReadModeNormalizedFloat;
  EXPECT(fetched(array_of<signed char>({3, 0, 0}, {-128, 0, 127}), fractions, {0, 1, 2}, at) ==
         Floats{-1, 0, 1});

  const Array<short2> pairs({{1, -2}, {3, -4}});
  cudaResourceDesc linear = {cudaResourceTypeLinear};
  linear.res.linear = {pairs.data(), cudaCreateChannelDesc<short2>(), 2 * sizeof(short2)};
  const auto second = [] __device__(cudaTextureObject_t t, float i) -> float {
    return tex1Dfetch<short2>(t, static_cast<int>(i)).y;
  };
  EXPECT(fetched(linear, {}, {1, 0, 2}, second) == Floats{-4, -2, 0});
}

void textures_of_more_dimensions() {
  const Floats eight = {0, 1, 2, 3, 4, 5, 6, 7};
  const auto inside = [] __device__(cudaTextureObject_t t, float z) {
    return tex3D<float>(t, 1, 0.75F, z);
  };
  EXPECT(fetched(array_of({2, 2, 2}, eight), sampling(cudaFilterModeLinear), {0.5F, 1.25F},
                 inside) == Floats{1, 4});
  const auto layer = [] __device__(cudaTextureObject_t t, float i) {
    return tex2DLayered<float>(t, 1, 0.75F, static_cast<int>(i));
  };
  EXPECT(fetched(array_of({2, 2, 2}, eight, cudaArrayLayered), sampling(cudaFilterModeLinear),
                 {0, 1}, layer) == Floats{1, 5});
  const auto gather = [] __device__(cudaTextureObject_t t, float) {
    const float4 four = tex2Dgather<float4>(t, 1, 1);
    return 1000 * four.x + 100 * four.y + 10 * four.z + four.w;
  };
  EXPECT(fetched(array_of({2, 2, 0}, eight, cudaArrayTextureGather), sampling(cudaFilterModePoint),
                 {0}, gather) == Floats{2310});

  Floats faces(24);
  std::iota(faces.begin(), faces.end(), 0);
  const auto face = [] __device__(cudaTextureObject_t t, float number) {
    float direction[3] = {0.5F, 0.5F, 0.5F};
    direction[static_cast<int>(number) / 2] = static_cast<int>(number) % 2 == 0 ? 1 : -1;
    return texCubemap<float>(t, direction[0], direction[1], direction[2]);
  };
  EXPECT(fetched(array_of({2, 2, 6}, faces, cudaArrayCubemap),
                 sampling(cudaFilterModePoint, cudaAddressModeClamp, true), {0, 1, 2, 3, 4, 5},
                 face) == Floats{0, 5, 11, 13, 17, 20});

  cudaResourceDesc mipmap = {cudaResourceTypeMipmappedArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  EXPECT_OK(cudaMallocMipmappedArray(&mipmap.res.mipmap.mipmap, &format, {2, 2, 0}, 2));
  for (const int number : {0, 1}) {
    cudaArray_t level;
    EXPECT_OK(cudaGetMipmappedArrayLevel(&level, mipmap.res.mipmap.mipmap, number));
    fill_array(level, Floats(4, number == 0 ? 8 : 16));
  }
  cudaTextureDesc between = sampling(cudaFilterModePoint, cudaAddressModeClamp, true);
  between.mipmapFilterMode = cudaFilterModeLinear;
  between.maxMipmapLevelClamp = 1;
  between.disableTrilinearOptimization = 1;
  const auto at_level = [] __device__(cudaTextureObject_t t, float level) {
    return tex2DLod<float>(t, 0.25F, 0.25F, level);
  };
  EXPECT(fetched(mipmap, between, {0, 0.25F, 3}, at_level) == Floats{8, 10, 16});
  EXPECT_OK(cudaFreeMipmappedArray(mipmap.res.mipmap.mipmap));
}

__global__ void use_surface(cudaSurfaceObject_t surface) {
  const int sum = surf2Dread<int>(surface, 40, 0, cudaBoundaryModeClamp) +
                  surf2Dread<int>(surface, 0, 2, cudaBoundaryModeZero);
  surf2Dwrite(10 * sum, surface, 0, 1);
  surf2Dwrite(-1, surface, 8, 0, cudaBoundaryModeZero);
}

void surfaces() {
  const cudaResourceDesc resource =
      array_of<int>({2, 2, 0}, {1, 2, 3, 4}, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface = 0;
  EXPECT_OK(cudaCreateSurfaceObject(&surface, &resource));
  use_surface<<<1, 1>>>(surface);
  Ints back(4);
  EXPECT_OK(cudaMemcpy2DFromArray(back.data(), 8, resource.res.array.array, 0, 0, 8, 2,
                                  cudaMemcpyDeviceToHost));
  EXPECT(back == Ints{1, 2, 20, 4});
  EXPECT_OK(cudaDestroySurfaceObject(surface));
  EXPECT_OK(cudaFreeArray(resource.res.array.array));
}

// NOLINTEND(bugprone-multi-level-implicit-pointer-conversion)

int main() {
  require_device();
  copies_of_boxes();
  symbols();
  registered_memory();
  host_function_that_signals();
  pools();
  two_devices();
  launches_by_address();
  copy_from_device_code();
  graph_of_nodes();
  graph_that_allocates();
  graph_that_loops();
  textures_of_one_dimension();
  textures_of_more_dimensions();
  surfaces();
  return verdict();
}
