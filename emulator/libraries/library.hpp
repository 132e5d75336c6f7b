// What the stand-ins for CUDA's libraries share.
#pragma once

#include "emulator/api/call.hpp"
#include "emulator/api/streams.hpp"

namespace kassay::emulator {

/// Returns the status that `action` does, or `failure` after a Fault or a finding.
template <class Status, class Action>
Status library_call(const char* name, Status failure, Action action) {
  Status status = failure;
  return checked_call(name, [&] { status = action(); }) == cudaSuccess ? status : failure;
}

/// Destroys a library's handle, which waits for the device, even after a finding.
template <class Objects, class Handle>
bool destroy_handle(const char* name, Handle handle) {
  bool existed = false;
  releasing_call(name, [&] {
    finish_all();
    existed = Objects::destroy(handle);
    require_no_strict_capture();
  });
  return existed;
}

/// The libraries are not built for a default stream in each thread.
inline cudaStream_t library_stream(cudaStream_t stream) {
  return stream == nullptr ? cudaStreamLegacy : stream;
}

}  // namespace kassay::emulator
