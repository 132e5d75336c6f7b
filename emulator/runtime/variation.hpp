// The choices that CUDA leaves open, which set_variation makes.
#pragma once

#include "emulator/include/emulated/undefined.hpp"

namespace kassay::emulator {

inline constinit bool tolerates_uninitialised_reads = false;

}  // namespace kassay::emulator
