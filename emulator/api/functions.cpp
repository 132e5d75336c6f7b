// What a program can ask and set of a kernel.
#include <utility>

#include "emulator/api/call.hpp"
#include "emulator/api/launch.hpp"
#include "emulator/runtime/limits.hpp"

using namespace kassay::emulator;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return checked_call(__func__, [&] {
    const Kernel* const kernel = identify(function);
    if (kernel == nullptr) return cudaErrorInvalidDeviceFunction;
    *attributes = {.maxThreadsPerBlock = thread_limit(*kernel).threads,
                   .ptxVersion = kernel->architecture / 10,
                   .binaryVersion = 90,
                   .maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(*kernel))};
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return checked_call(__func__, [&] {
    const Kernel* const kernel = identify(function);
    if (kernel == nullptr) return cudaErrorInvalidDeviceFunction;
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) return cudaSuccess;
    if (value < 0 || std::cmp_greater(value, opt_in_shared_limit)) return cudaErrorInvalidValue;
    dynamic_shared_limit(*kernel) = value;
    return cudaSuccess;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, size_t shared_bytes) {
  return checked_call(__func__, [&] {
    const Kernel* const kernel = identify(function);
    if (kernel == nullptr) return cudaErrorInvalidDeviceFunction;
    if (threads < 1) return cudaErrorInvalidValue;
    *blocks = threads > thread_limit(*kernel).threads
                  ? 0
                  : blocks_per_multiprocessor(threads, shared_bytes);
    return cudaSuccess;
  });
}
