// The choices that CUDA leaves open, which set_variation makes.
#pragma once

#include "emulator/include/emulated/undefined.hpp"

namespace kassay::emulator {

inline constinit bool tolerates_undefined_values = false;

}  // namespace kassay::emulator
