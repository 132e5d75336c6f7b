#pragma once

#include <string>
#include <string_view>

namespace kassay::emulator {

/// Turns preprocessed CUDA into C++ that uses include/emulated/kernel.hpp, keeping every line where
/// it is. Throws std::runtime_error, with the file and line, at what it cannot rewrite.
std::string rewrite(std::string_view preprocessed);

}  // namespace kassay::emulator
