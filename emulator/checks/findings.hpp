// The findings so far, each once for each place, and the error state that follows from them.
#pragma once

#include <cstddef>
#include <deque>
#include <mutex>
#include <string>

#include "emulator/checks/trace.hpp"
#include "emulator/include/cuda_runtime_api.h"
#include "kassay/emulator.hpp"

namespace kassay::emulator {

/// Held by the one host thread that is inside the emulator.
inline std::recursive_mutex emulator_mutex;

/// A finding before it has a place.
struct Fault {
  Kind kind;
  std::string what;
  std::string other_side = {};  ///< Follows the trace.
  bool exceeds_kernel_limit = false;
  const void* other_site = nullptr;
  bool is_acceptable = false;  ///< The code goes on as it would on a device.
};

/// `where` is a kernel and thread, or a call. Give `site` if `count_again` may be asked about it.
void report(const Fault& fault, const std::string& where, const Trace& trace,
            const void* site = nullptr);

/// Counts a finding that this code has made before, far faster than `report`. False if it is new.
bool count_again(Kind kind, const void* site, const void* other_site = nullptr);

/// Those that have not been taken.
const std::deque<Finding>& findings();

/// From now on, a finding at the place of an earlier one is a new one.
void forget_places();

/// How many calls and launches have ever failed.
std::size_t count_findings();

/// A whole program goes on after a finding. Otherwise the device is unusable until that is taken.
inline constinit bool goes_on_after_findings = false;

/// Calls `checks` with none of a whole program's findings in sight. Those that it makes stop the
/// device until they are taken, and are not the program's.
void apart_from_program(const std::function<void()>& checks);

/// What every call returns while a finding waits to be taken.
cudaError_t sticky_error();

/// What a call returns that has a fault of this kind.
cudaError_t error_of_call(Kind kind);

/// What the next call of a whole program returns, after a kernel has failed as on a device.
inline constinit cudaError_t late_error = cudaSuccess;

/// What cudaGetLastError returns when there is no finding.
inline thread_local cudaError_t last_error = cudaSuccess;

}  // namespace kassay::emulator
