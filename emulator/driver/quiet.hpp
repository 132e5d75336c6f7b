// Finds which functions of host code are quiet, in the sense of runtime/quiet.hpp.
#pragma once

#include <string>
#include <string_view>

namespace kassay::emulator {

/// Marks each function that, with all that it calls, makes only plain accesses and harmless calls.
/// Whatever cannot be followed, such as a call to another file or through a pointer, may signal.
std::string mark_quiet_functions(std::string_view assembly);

}  // namespace kassay::emulator
