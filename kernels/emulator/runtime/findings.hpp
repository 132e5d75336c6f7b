// The device's error state: its first finding, and the last error that a call returned.
#pragma once

#include <string>

#include "kernels/emulator/emulator.hpp"
#include "kernels/emulator/include/cuda_runtime_api.h"
#include "kernels/emulator/runtime/trace.hpp"

namespace kassay::emulator {

/// A finding before it has a place.
struct Fault {
  Kind kind;
  std::string what;
};

/// Keeps the finding unless there is one already. `where` is a kernel and thread, or a call;
/// `other_side` follows the trace.
void report(const Fault& fault, const std::string& where, const Trace& trace,
            const std::string& other_side = "");

/// What every call returns while a finding waits to be taken.
cudaError_t sticky_error();

/// What cudaGetLastError returns when there is no finding.
inline cudaError_t last_error = cudaSuccess;

}  // namespace kassay::emulator
