// All work runs at once, so a stream is only a handle, and time is a clock that launches advance.
#pragma once

#include "kernels/emulator/emulator.hpp"
#include "kernels/emulator/include/cuda_runtime_api.h"

namespace kassay::emulator {

/// Every piece of device work starts here. Throws a Fault if the stream does not exist.
void submit_to(cudaStream_t stream);

/// Advances the clock, and tells the observer.
void count_launch(const Launch& launch);

inline void count_library_call(std::string_view name) { count_launch({1, 1, 0, name}); }

}  // namespace kassay::emulator
