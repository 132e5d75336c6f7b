// What the rewriter puts into device code to learn which parts of it are reached.
#pragma once

namespace kassay::emulator {

/// A flag for each region of this file. It is declared constant, which spares its stores the hooks.
[[gnu::visibility("hidden")]] extern const char reached[1 << 30] asm("kassay_reached");

[[gnu::always_inline]] constexpr void reach(int region) {
  if (!__builtin_is_constant_evaluated()) const_cast<volatile char&>(reached[region]) = 1;
}

/// A line of a region, or the branch that leads to it.
struct Landmark {
  const char* file;
  int line;
  int branch;  ///< Counts those of its line. Negative for the line itself.
  int region;
  /// It is part of the program only if this region was reached: its function's first, since that
  /// may never have been used. Negative in a kernel, which is if any kernel of its file has run.
  int gate;
};

/// The last of `landmarks` has no file.
void register_landmarks(const Landmark* landmarks, const char* flags, int regions);

}  // namespace kassay::emulator
