// Which space a pointer is in, and its address there. Only shared memory has addresses of its own.
#pragma once

#include <cstddef>

#include "cooperation.hpp"
#include "keywords.hpp"

#define KASSAY_WINDOW(Name, window)                                                  \
  __device__ inline unsigned __is##Name(const void* pointer) {                       \
    return kassay::emulator::window_of(pointer) == kassay::emulator::Window::window; \
  }
#define KASSAY_GENERIC(space)                                                    \
  __device__ inline std::size_t __cvta_generic_to_##space(const void* pointer) { \
    return reinterpret_cast<std::size_t>(pointer);                               \
  }                                                                              \
  __device__ inline void* __cvta_##space##_to_generic(std::size_t address) {     \
    return reinterpret_cast<void*>(address);                                     \
  }

KASSAY_WINDOW(Global, global)
KASSAY_WINDOW(Shared, shared)
KASSAY_WINDOW(Constant, constant)
KASSAY_WINDOW(Local, local)
KASSAY_GENERIC(global)
KASSAY_GENERIC(constant)
KASSAY_GENERIC(local)
KASSAY_GENERIC(grid_constant)

#undef KASSAY_GENERIC
#undef KASSAY_WINDOW

__device__ inline std::size_t __cvta_generic_to_shared(const void* pointer) {
  return kassay::emulator::to_shared_address(pointer);
}
__device__ inline void* __cvta_shared_to_generic(std::size_t address) {
  return kassay::emulator::from_shared_address(address);
}

/// A hint for the cache.
__device__ inline void* __nv_associate_access_property(const void* pointer,
                                                       unsigned long long /*property*/) {
  return const_cast<void*>(pointer);
}
