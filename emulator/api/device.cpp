// The one emulated device, which describes itself as an H100 SXM in all but name and memory.
#include <optional>

#include "emulator/api/call.hpp"
#include "emulator/runtime/heap.hpp"
#include "emulator/runtime/limits.hpp"

using namespace kassay::emulator;

namespace {

cudaDeviceProp properties() {
  return {.name = "emulated",
          .totalGlobalMem = Heap::capacity(),
          .totalConstMem = 64 * 1024,
          .sharedMemPerBlock = default_shared_limit,
          .sharedMemPerBlockOptin = opt_in_shared_limit,
          .sharedMemPerMultiprocessor = 228 * 1024,
          .reservedSharedMemPerBlock = 1024,
          .regsPerBlock = 65536,
          .regsPerMultiprocessor = 65536,
          .warpSize = lanes_per_warp,
          .maxThreadsPerBlock = max_threads_per_block,
          .maxThreadsDim = {max_block_shape.x, max_block_shape.y, max_block_shape.z},
          .maxGridSize = {max_grid_shape.x, max_grid_shape.y, max_grid_shape.z},
          .multiProcessorCount = 132,
          .maxThreadsPerMultiProcessor = 2048,
          .maxBlocksPerMultiProcessor = 32,
          .major = 9,
          .minor = 0,
          .memoryBusWidth = 5120,
          .l2CacheSize = 50 * 1024 * 1024};
}

std::optional<int> attribute_value(cudaDeviceAttr attribute) {
  const cudaDeviceProp device = properties();
  // clang-format off
  switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return device.maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return device.maxThreadsDim[0];
    case cudaDevAttrMaxBlockDimY: return device.maxThreadsDim[1];
    case cudaDevAttrMaxBlockDimZ: return device.maxThreadsDim[2];
    case cudaDevAttrMaxGridDimX: return device.maxGridSize[0];
    case cudaDevAttrMaxGridDimY: return device.maxGridSize[1];
    case cudaDevAttrMaxGridDimZ: return device.maxGridSize[2];
    case cudaDevAttrMaxSharedMemoryPerBlock: return device.sharedMemPerBlock;
    case cudaDevAttrWarpSize: return device.warpSize;
    case cudaDevAttrMaxRegistersPerBlock: return device.regsPerBlock;
    case cudaDevAttrClockRate: return 1'980'000;  // kHz
    case cudaDevAttrMultiProcessorCount: return device.multiProcessorCount;
    case cudaDevAttrMemoryClockRate: return 2'619'000;  // kHz
    case cudaDevAttrGlobalMemoryBusWidth: return device.memoryBusWidth;
    case cudaDevAttrL2CacheSize: return device.l2CacheSize;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return device.maxThreadsPerMultiProcessor;
    case cudaDevAttrComputeCapabilityMajor: return device.major;
    case cudaDevAttrComputeCapabilityMinor: return device.minor;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return device.sharedMemPerMultiprocessor;
    case cudaDevAttrMaxRegistersPerMultiprocessor: return device.regsPerMultiprocessor;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return device.sharedMemPerBlockOptin;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return device.maxBlocksPerMultiProcessor;
  }
  // clang-format on
  return std::nullopt;
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  return checked_call(__func__, [&] { *count = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return checked_call(__func__, [&] { *device = 0; });
}

cudaError_t cudaSetDevice(int device) {
  return checked_call(__func__, [&] { return device == 0 ? cudaSuccess : cudaErrorInvalidDevice; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
  return checked_call(__func__, [&] {
    if (device != 0) return cudaErrorInvalidDevice;
    *result = properties();
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return checked_call(__func__, [&] {
    if (device != 0) return cudaErrorInvalidDevice;
    const std::optional<int> known = attribute_value(attribute);
    if (!known) return cudaErrorInvalidValue;
    *value = *known;
    return cudaSuccess;
  });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}
