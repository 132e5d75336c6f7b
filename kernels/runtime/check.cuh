// Turns the status of a CUDA, cuFFT or cuBLAS call into an exception that says where it failed.
#pragma once

#include <cuda_runtime.h>

#include <source_location>
#include <string>

#include "kassay/context.hpp"
#include "kernels/runtime/errors.hpp"

namespace kassay::cuda {

[[noreturn]] inline void fail(const std::string& what, std::source_location where) {
  throw CudaError(what + " at " + where.file_name() + ":" + std::to_string(where.line()));
}

inline void check(cudaError_t status,
                  std::source_location where = std::source_location::current()) {
  if (status != cudaSuccess) fail(std::string("CUDA: ") + cudaGetErrorString(status), where);
}

inline cudaStream_t stream_of(const Context& context) {
  return static_cast<cudaStream_t>(context.stream);
}

}  // namespace kassay::cuda
