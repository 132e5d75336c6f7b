// A quiet function of host code has no sound way to tell another thread that it has run.
#pragma once

#include <cstring>

namespace kassay::emulator {

/// A no-op, with which kassay-nvcc starts each quiet function.
inline constexpr char quiet_mark[] = "\x0F\x1F\x80hush";

inline bool is_quiet(const void* function) {
  // Unlike memcmp, this does not read beyond a function that is shorter than the mark.
  return std::strncmp(static_cast<const char*>(function), quiet_mark, sizeof quiet_mark - 1) == 0;
}

}  // namespace kassay::emulator
