// What a program can do with a kernel's address: launch it, and ask and set its attributes.
#include <span>
#include <utility>

#include "emulator/api/call.hpp"
#include "emulator/api/launch.hpp"
#include "emulator/runtime/limits.hpp"

using namespace kassay::emulator;

namespace {

constexpr int portable_cluster_size = 8;

template <class Action>
cudaError_t call_with_kernel(const char* name, const void* function, Action action) {
  return checked_call(name, [&] {
    const Kernel* const kernel = identify(function);
    return kernel == nullptr ? cudaErrorInvalidDeviceFunction : action(*kernel);
  });
}

Configuration configuration_of(const cudaLaunchConfig_t& given) {
  Configuration configuration{given.gridDim, given.blockDim, given.dynamicSmemBytes, given.stream};
  for (const cudaLaunchAttribute& attribute : std::span(given.attrs, given.numAttrs)) {
    switch (attribute.id) {
      case cudaLaunchAttributeCooperative:
        configuration.is_cooperative = attribute.val.cooperative != 0;
        break;
      case cudaLaunchAttributeClusterDimension:
        configuration.cluster = attribute.val.clusterDim;
        break;
      case cudaLaunchAttributeProgrammaticEvent:
      case cudaLaunchAttributeLaunchCompletionEvent:
      case cudaLaunchAttributeDeviceUpdatableKernelNode:
        throw unsupported("that attribute of a launch");
      default:  // The rest are hints, or allow an overlap that need not happen.
        break;
    }
  }
  return configuration;
}

int resident_blocks(const Kernel& kernel, int threads, size_t shared_bytes) {
  return threads > thread_limit(kernel).threads ? 0
                                                : blocks_per_multiprocessor(threads, shared_bytes);
}

int volume(dim3 shape) { return static_cast<int>(shape.x * shape.y * shape.z); }

}  // namespace

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return checked_call(
      __func__, [&] { submit(stream, task_of(function, {grid, block, shared_bytes}, arguments)); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, size_t shared_bytes,
                                        cudaStream_t stream) {
  return checked_call(__func__, [&] {
    const Configuration configuration{
        .grid = grid, .block = block, .shared_bytes = shared_bytes, .is_cooperative = true};
    submit(stream, task_of(function, configuration, arguments));
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* function,
                                void** arguments) {
  return checked_call("cudaLaunchKernelEx", [&] {
    submit(configuration->stream, task_of(function, configuration_of(*configuration), arguments));
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return call_with_kernel(__func__, function, [&](const Kernel& kernel) {
    *attributes = {.maxThreadsPerBlock = thread_limit(kernel).threads,
                   .ptxVersion = kernel.architecture / 10,
                   .binaryVersion = 90,
                   .maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(kernel)),
                   .preferredShmemCarveout = cudaSharedmemCarveoutDefault,
                   .requiredClusterWidth = static_cast<int>(kernel.cluster_shape.x),
                   .requiredClusterHeight = static_cast<int>(kernel.cluster_shape.y),
                   .requiredClusterDepth = static_cast<int>(kernel.cluster_shape.z)};
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return call_with_kernel(__func__, function, [&](const Kernel& kernel) {
    if (attribute >= cudaFuncAttributeRequiredClusterWidth &&
        attribute <= cudaFuncAttributeRequiredClusterDepth) {
      throw unsupported("a cluster's shape as an attribute of a kernel");
    }
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
    if (value < 0 || std::cmp_greater(value, opt_in_shared_limit)) return cudaErrorInvalidValue;
    dynamic_shared_limit(kernel) = value;
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache /*preference*/) {
  return call_with_kernel(__func__, function, [](const Kernel&) { return cudaSuccess; });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig /*banks*/) {
  return call_with_kernel(__func__, function, [](const Kernel&) { return cudaSuccess; });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, size_t shared_bytes) {
  return call_with_kernel(__func__, function, [&](const Kernel& kernel) {
    if (threads < 1) return cudaErrorInvalidValue;
    *blocks = resident_blocks(kernel, threads, shared_bytes);
    return cudaSuccess;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* function,
                                                      int blocks, int threads) {
  return call_with_kernel(__func__, function, [&](const Kernel& kernel) {
    if (threads < 1 || blocks < 1 || resident_blocks(kernel, threads, 0) < blocks)
      return cudaErrorInvalidValue;
    const cudaDeviceProp device = properties_of(current_device);
    const size_t share =
        device.sharedMemPerMultiprocessor / blocks - device.reservedSharedMemPerBlock;
    *shared_bytes = std::min(share, dynamic_shared_limit(kernel));
    return cudaSuccess;
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* function,
                                                 const cudaLaunchConfig_t* /*configuration*/) {
  return call_with_kernel(__func__, function, [&](const Kernel& kernel) {
    *blocks = kernel.cluster_shape.x != 0 ? volume(kernel.cluster_shape) : portable_cluster_size;
    return cudaSuccess;
  });
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* function,
                                           const cudaLaunchConfig_t* given) {
  return call_with_kernel(__func__, function, [&](const Kernel& kernel) {
    const Configuration launch = configuration_of(*given);
    const int size =
        kernel.cluster_shape.x != 0 ? volume(kernel.cluster_shape) : volume(launch.cluster);
    if (size < 1 || volume(launch.block) < 1) return cudaErrorInvalidValue;
    *clusters =
        multiprocessors * resident_blocks(kernel, volume(launch.block), launch.shared_bytes) / size;
    return cudaSuccess;
  });
}
