#pragma once

#include <stdexcept>

namespace kassay {

/// A call to CUDA or one of its libraries failed.
struct CudaError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The device cannot run this kernel with this block. Nothing ran, and the device is still usable.
struct Unlaunchable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace kassay
