// Reals of fewer than 32 bits, as bit patterns, and the rules for reals that they share with PTX.
// Plain C++11 files include this too.
#pragma once

#include <limits>

#include "keywords.hpp"

namespace kassay {  // NOLINT(modernize-concat-nested-namespaces)
namespace emulator {

/// In the order of cudaRoundMode. `away` is to the nearest, with ties away from zero.
enum class Rounding : unsigned char { nearest, zero, up, down, away };

enum class Format : unsigned char { half, bfloat, tf32, e4m3, e5m2 };

/// Exact.
[[gnu::const]] __host__ __device__ float widen(Format format, unsigned bits);

/// With `is_finite`, the largest number takes the place of an infinity.
[[gnu::const]] __host__ __device__ unsigned narrow(Format format, double value,
                                                   Rounding rounding = Rounding::nearest,
                                                   bool is_finite = false);

// These round to an odd last bit if they are inexact, so that rounding again gives no second error.
[[gnu::const]] __host__ __device__ double sticky_fma(float a, float b, float c);
[[gnu::const]] __host__ __device__ double sticky_double(long double whole);

__host__ __device__ inline double round_to_whole(double x, Rounding rounding) {
  return rounding == Rounding::zero   ? __builtin_trunc(x)
         : rounding == Rounding::up   ? __builtin_ceil(x)
         : rounding == Rounding::down ? __builtin_floor(x)
                                      : __builtin_rint(x);
}

/// The nearest integer that there is. A NaN gives 0, or the top bit if either type has 64 bits.
template <class Integer, class Real>
__host__ __device__ Integer to_integer(Real x, Rounding rounding) {
  constexpr Integer lowest = std::numeric_limits<Integer>::min(),
                    highest = std::numeric_limits<Integer>::max();
  constexpr unsigned long long is_wide = sizeof(Real) == 8 || sizeof(Integer) == 8;
  if (__builtin_isnan(x)) return static_cast<Integer>(is_wide << (8 * sizeof(Integer) - 1));
  const double whole = round_to_whole(x, rounding);
  if (whole >= static_cast<double>(highest)) return highest;
  return whole <= static_cast<double>(lowest) ? lowest : static_cast<Integer>(whole);
}

/// A NaN gives 0.
template <class Real>
__host__ __device__ Real within_unit(Real x) {
  return x > 1 ? 1 : x > 0 ? x : 0;
}

/// The maximum, or with `sign` -1 the minimum. A number is preferred to a NaN, and -0 is below +0.
template <class Real>
__host__ __device__ Real extreme_of(int sign, Real x, Real y) {
  if (__builtin_isunordered(x, y)) return __builtin_isnan(x) ? y : x;
  return (x == y ? __builtin_signbit(x) == 0 : x > y) == (sign > 0) ? x : y;
}

}  // namespace emulator
}  // namespace kassay
