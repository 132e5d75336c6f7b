// The device's error state: its first finding, and the last error that a call returned.
#pragma once

#include <cstddef>
#include <string>

#include "emulator/checks/trace.hpp"
#include "emulator/include/cuda_runtime_api.h"
#include "kassay/emulator.hpp"

namespace kassay::emulator {

/// A finding before it has a place.
struct Fault {
  Kind kind;
  std::string what;
  std::string other_side = {};  ///< Follows the trace.
  bool exceeds_kernel_limit = false;
};

/// Keeps the finding unless there is one already. `where` is a kernel and thread, or a call.
void report(const Fault& fault, const std::string& where, const Trace& trace);

/// How many there have ever been.
std::size_t count_findings();

/// What every call returns while a finding waits to be taken.
cudaError_t sticky_error();

/// What cudaGetLastError returns when there is no finding.
inline cudaError_t last_error = cudaSuccess;

}  // namespace kassay::emulator
