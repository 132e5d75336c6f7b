// All work runs at once, so a stream is only a handle, and time is a clock that launches advance.
#pragma once

#include "kernels/emulator/emulator.hpp"
#include "kernels/emulator/include/cuda_runtime_api.h"

namespace kassay::emulator {

/// Every piece of device work starts here. Throws a Fault if the stream does not exist.
void submit_to(cudaStream_t stream);

/// The default is a library call.
void advance_clock(const Launch& launch = {1, 1});

}  // namespace kassay::emulator
