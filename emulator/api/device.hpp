// The emulated devices, which are all alike.
#pragma once

#include <cstddef>

#include "emulator/include/cuda_runtime_api.h"

namespace kassay::emulator {

inline constexpr int most_devices = 8;

inline constinit thread_local int current_device = 0;

/// 2, unless the environment variable KASSAY_DEVICES is set.
int count_devices();
inline bool is_device(int number) { return number >= 0 && number < count_devices(); }

cudaDeviceProp properties_of(int device);

/// Whether the kernels of `device` may use what cudaMalloc has allocated on `owner`.
bool has_peer_access(int device, int owner);

std::size_t limit_of(int device, cudaLimit limit);

/// For a result that the caller may decline with a null pointer.
template <class T, class Value>
void give(T* place, const Value& value) {
  if (place != nullptr) *place = value;
}

}  // namespace kassay::emulator
