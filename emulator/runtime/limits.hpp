// The limits of the emulated device, which are an H100's.
#pragma once

#include <cstddef>

#include "emulator/include/vector_types.h"

namespace kassay::emulator {

inline constexpr int lanes_per_warp = 32;
inline constexpr int max_threads_per_block = 1024;
inline constexpr dim3 max_block_shape{1024, 1024, 64};
inline constexpr dim3 max_grid_shape{2147483647, 65535, 65535};
inline constexpr int multiprocessors = 132;
inline constexpr std::size_t default_shared_limit = 48 * 1024;
inline constexpr std::size_t opt_in_shared_limit = 227 * 1024;

}  // namespace kassay::emulator
