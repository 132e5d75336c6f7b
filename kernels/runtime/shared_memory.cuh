// Dynamic shared memory beyond the 48 KiB that a block has without asking.
#pragma once

#include "kernels/runtime/check.cuh"

namespace kassay::cuda {

/// The most that a block can have on the current device.
inline std::size_t most_shared_memory() {
  int device = 0, bytes = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  return bytes;
}

/// `bytes` are dynamic, and the kernel may have some static ones too.
template <class... Parameters>
void allow_shared_memory(void (*kernel)(Parameters...), std::size_t bytes,
                         std::size_t static_bytes = 0) {
  if (bytes + static_bytes <= 48 << 10) return;
  if (bytes > most_shared_memory()) {
    throw Unlaunchable(std::to_string(bytes) + " bytes of shared memory exceed the " +
                       std::to_string(most_shared_memory()) + " that a block can have");
  }
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(bytes)));
}

}  // namespace kassay::cuda
