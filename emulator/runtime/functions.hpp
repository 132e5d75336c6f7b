// The names of emulated functions.
#pragma once

#include <string>
#include <string_view>

#include "emulator/include/emulated/kernel.hpp"

namespace kassay::emulator {

/// See Launch::signature.
std::string_view signature_of(const Kernel& kernel);

/// The same, with no return type, parameters or anonymous namespaces.
std::string name_of(const Kernel& kernel);

/// For `find_function`. The table that cmake/isolate_emulated.sh generates calls it at start-up.
bool register_function(const char* symbol, void (*function)());

}  // namespace kassay::emulator
