// The step between the preprocessor and the compiler.
#pragma once

#include <string>
#include <string_view>

namespace kassay::emulator {

/// As with nvcc, each file is compiled once for the host and once for the device.
struct Pass {
  bool is_device = true;
  bool is_relocatable = false;  ///< Other files may use its device functions and variables.
  bool notes_coverage = false;
};

/// Turns preprocessed CUDA into C++ that uses include/emulated/kernel.hpp, keeping every line where
/// it is. Throws std::runtime_error, with the file and line, at what it cannot rewrite.
std::string rewrite(std::string_view preprocessed, const Pass& pass = {});

}  // namespace kassay::emulator
