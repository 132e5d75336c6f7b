// Each device describes itself as an H100 SXM, in all but name and memory.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "emulator/api/call.hpp"
#include "emulator/api/device.hpp"
#include "emulator/memory/heap.hpp"
#include "emulator/runtime/limits.hpp"

namespace kassay::emulator {
namespace {

std::optional<int> attribute_of(const cudaDeviceProp& device, cudaDeviceAttr attribute) {
  // NOLINTBEGIN(bugprone-macro-parentheses): the arguments are members
#define VALUE(name, member) \
  case cudaDevAttr##name:   \
    return device.member
#define PAIR(first, second, member) \
  VALUE(first, member[0]);          \
  VALUE(second, member[1])
#define TRIPLE(first, second, third, member) \
  PAIR(first, second, member);               \
  VALUE(third, member[2])
  // NOLINTEND(bugprone-macro-parentheses)
  switch (attribute) {
    VALUE(MaxThreadsPerBlock, maxThreadsPerBlock);
    TRIPLE(MaxBlockDimX, MaxBlockDimY, MaxBlockDimZ, maxThreadsDim);
    TRIPLE(MaxGridDimX, MaxGridDimY, MaxGridDimZ, maxGridSize);
    VALUE(WarpSize, warpSize);
    VALUE(ComputeCapabilityMajor, major);
    VALUE(ComputeCapabilityMinor, minor);
    VALUE(ComputeMode, computeMode);
    VALUE(ClockRate, clockRate);
    VALUE(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio);
    VALUE(MultiProcessorCount, multiProcessorCount);
    VALUE(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor);
    VALUE(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor);
    VALUE(MaxRegistersPerBlock, regsPerBlock);
    VALUE(MaxRegistersPerMultiprocessor, regsPerMultiprocessor);
    VALUE(MaxSharedMemoryPerBlock, sharedMemPerBlock);
    VALUE(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin);
    VALUE(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor);
    VALUE(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock);
    VALUE(TotalConstantMemory, totalConstMem);
    VALUE(MaxPitch, memPitch);
    VALUE(MemoryClockRate, memoryClockRate);
    VALUE(GlobalMemoryBusWidth, memoryBusWidth);
    VALUE(L2CacheSize, l2CacheSize);
    VALUE(MaxPersistingL2CacheSize, persistingL2CacheMaxSize);
    VALUE(MaxAccessPolicyWindowSize, accessPolicyMaxWindowSize);
    VALUE(GlobalL1CacheSupported, globalL1CacheSupported);
    VALUE(LocalL1CacheSupported, localL1CacheSupported);
    VALUE(GpuOverlap, deviceOverlap);
    VALUE(AsyncEngineCount, asyncEngineCount);
    VALUE(ConcurrentKernels, concurrentKernels);
    VALUE(StreamPrioritiesSupported, streamPrioritiesSupported);
    VALUE(ComputePreemptionSupported, computePreemptionSupported);
    VALUE(CooperativeLaunch, cooperativeLaunch);
    VALUE(ClusterLaunch, clusterLaunch);
    VALUE(UnifiedAddressing, unifiedAddressing);
    VALUE(CanMapHostMemory, canMapHostMemory);
    VALUE(HostRegisterSupported, hostRegisterSupported);
    VALUE(CanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem);
    VALUE(ManagedMemory, managedMemory);
    VALUE(ConcurrentManagedAccess, concurrentManagedAccess);
    VALUE(MemoryPoolsSupported, memoryPoolsSupported);
    VALUE(PciBusId, pciBusID);
    VALUE(TextureAlignment, textureAlignment);
    VALUE(TexturePitchAlignment, texturePitchAlignment);
    VALUE(MaxTexture1DWidth, maxTexture1D);
    VALUE(MaxTexture1DLinearWidth, maxTexture1DLinear);
    VALUE(MaxTexture1DMipmappedWidth, maxTexture1DMipmap);
    PAIR(MaxTexture1DLayeredWidth, MaxTexture1DLayeredLayers, maxTexture1DLayered);
    PAIR(MaxTexture2DWidth, MaxTexture2DHeight, maxTexture2D);
    PAIR(MaxTexture2DMipmappedWidth, MaxTexture2DMipmappedHeight, maxTexture2DMipmap);
    PAIR(MaxTexture2DGatherWidth, MaxTexture2DGatherHeight, maxTexture2DGather);
    TRIPLE(MaxTexture2DLinearWidth, MaxTexture2DLinearHeight, MaxTexture2DLinearPitch,
           maxTexture2DLinear);
    TRIPLE(MaxTexture2DLayeredWidth, MaxTexture2DLayeredHeight, MaxTexture2DLayeredLayers,
           maxTexture2DLayered);
    TRIPLE(MaxTexture3DWidth, MaxTexture3DHeight, MaxTexture3DDepth, maxTexture3D);
    TRIPLE(MaxTexture3DWidthAlt, MaxTexture3DHeightAlt, MaxTexture3DDepthAlt, maxTexture3DAlt);
    VALUE(MaxTextureCubemapWidth, maxTextureCubemap);
    PAIR(MaxTextureCubemapLayeredWidth, MaxTextureCubemapLayeredLayers, maxTextureCubemapLayered);
    VALUE(SurfaceAlignment, surfaceAlignment);
    VALUE(MaxSurface1DWidth, maxSurface1D);
    PAIR(MaxSurface1DLayeredWidth, MaxSurface1DLayeredLayers, maxSurface1DLayered);
    PAIR(MaxSurface2DWidth, MaxSurface2DHeight, maxSurface2D);
    TRIPLE(MaxSurface2DLayeredWidth, MaxSurface2DLayeredHeight, MaxSurface2DLayeredLayers,
           maxSurface2DLayered);
    TRIPLE(MaxSurface3DWidth, MaxSurface3DHeight, MaxSurface3DDepth, maxSurface3D);
    VALUE(MaxSurfaceCubemapWidth, maxSurfaceCubemap);
    PAIR(MaxSurfaceCubemapLayeredWidth, MaxSurfaceCubemapLayeredLayers, maxSurfaceCubemapLayered);
    default:  // The rest are features that the device lacks.
      return attribute > 0 && attribute < cudaDevAttrMax ? std::optional(0) : std::nullopt;
  }
}

}  // namespace

int count_devices() {
  static const char* const setting = std::getenv("KASSAY_DEVICES");
  static const int count = setting == nullptr ? 2 : std::clamp(std::atoi(setting), 1, most_devices);
  return count;
}

cudaDeviceProp properties_of(int device) {
  return {.name = "emulated",
          .uuid = {{'k', 'a', 's', 's', 'a', 'y', static_cast<char>(device)}},
          .totalGlobalMem = Heap::capacity(),
          .sharedMemPerBlock = default_shared_limit,
          .regsPerBlock = 65536,
          .warpSize = lanes_per_warp,
          .memPitch = INT_MAX,
          .maxThreadsPerBlock = max_threads_per_block,
          .maxThreadsDim = {max_block_shape.x, max_block_shape.y, max_block_shape.z},
          .maxGridSize = {max_grid_shape.x, max_grid_shape.y, max_grid_shape.z},
          .totalConstMem = 64 * 1024,
          .major = 9,
          .minor = 0,
          .textureAlignment = 512,
          .texturePitchAlignment = 32,
          .multiProcessorCount = multiprocessors,
          .canMapHostMemory = 1,
          .maxTexture1D = 131072,
          .maxTexture1DMipmap = 32768,
          .maxTexture2D = {131072, 65536},
          .maxTexture2DMipmap = {32768, 32768},
          .maxTexture2DLinear = {131072, 65000, 2097120},
          .maxTexture2DGather = {32768, 32768},
          .maxTexture3D = {16384, 16384, 16384},
          .maxTexture3DAlt = {8192, 8192, 32768},
          .maxTextureCubemap = 32768,
          .maxTexture1DLayered = {32768, 2048},
          .maxTexture2DLayered = {32768, 32768, 2048},
          .maxTextureCubemapLayered = {32768, 2046},
          .maxSurface1D = 32768,
          .maxSurface2D = {131072, 65536},
          .maxSurface3D = {16384, 16384, 16384},
          .maxSurface1DLayered = {32768, 2048},
          .maxSurface2DLayered = {32768, 32768, 2048},
          .maxSurfaceCubemap = 32768,
          .maxSurfaceCubemapLayered = {32768, 2046},
          .surfaceAlignment = 512,
          .concurrentKernels = 1,
          .pciBusID = device,
          .asyncEngineCount = 3,
          .unifiedAddressing = 1,
          .memoryBusWidth = 5120,
          .l2CacheSize = 50 << 20,
          .persistingL2CacheMaxSize = 30 << 20,
          .maxThreadsPerMultiProcessor = 2048,
          .streamPrioritiesSupported = 1,
          .globalL1CacheSupported = 1,
          .localL1CacheSupported = 1,
          .sharedMemPerMultiprocessor = 228 * 1024,
          .regsPerMultiprocessor = 65536,
          .managedMemory = 1,
          .concurrentManagedAccess = 1,
          .computePreemptionSupported = 1,
          .canUseHostPointerForRegisteredMem = 1,
          .cooperativeLaunch = 1,
          .sharedMemPerBlockOptin = opt_in_shared_limit,
          .maxBlocksPerMultiProcessor = 32,
          .accessPolicyMaxWindowSize = 128 << 20,
          .reservedSharedMemPerBlock = 1024,
          .hostRegisterSupported = 1,
          .memoryPoolsSupported = 1,
          .clusterLaunch = 1,
          .clockRate = 1'980'000,        // kHz
          .memoryClockRate = 2'619'000,  // kHz
          .deviceOverlap = 1,
          .maxTexture1DLinear = 1 << 28,
          .singleToDoublePrecisionPerfRatio = 2};
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return checked_call(__func__, [&] {
    if (!is_device(device)) return cudaErrorInvalidDevice;
    *properties = properties_of(device);
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return checked_call(__func__, [&] {
    if (!is_device(device)) return cudaErrorInvalidDevice;
    const std::optional<int> known = attribute_of(properties_of(device), attribute);
    if (!known) return cudaErrorInvalidValue;
    *value = *known;
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int size, int device) {
  return checked_call(__func__, [&] {
    if (!is_device(device)) return cudaErrorInvalidDevice;
    std::snprintf(text, size, "0000:%02X:00.0", properties_of(device).pciBusID);
    return cudaSuccess;
  });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}
