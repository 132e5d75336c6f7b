// The runtime API: memory, copies, devices and launches by address.
#include <cstdint>
#include <cstring>
#include <numeric>
#include <thread>

#include "expect.cuh"

// NOLINTBEGIN(bugprone-multi-level-implicit-pointer-conversion): so CUDA takes a kernel's arguments

using Ints = std::vector<int>;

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

void host_function_whose_plain_store_is_polled() {
  int* pinned = nullptr;
  EXPECT_OK(cudaMallocHost(&pinned, sizeof(int)));
  *pinned = 4;
  append_digit<<<1, 1>>>(pinned, 2);
  bool is_done = false;
  const auto signal = [](void* flag) { *static_cast<bool*>(flag) = true; };
  EXPECT_OK(cudaLaunchHostFunc(nullptr, signal, &is_done));
  while (!*static_cast<volatile bool*>(&is_done)) std::this_thread::yield();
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

// NOLINTEND(bugprone-multi-level-implicit-pointer-conversion)

int main() {
  require_device();
  copies_of_boxes();
  symbols();
  registered_memory();
  host_function_whose_plain_store_is_polled();
  pools();
  two_devices();
  launches_by_address();
  copy_from_device_code();
  return verdict();
}
