// The maths functions that CUDA adds to the C library's.
#pragma once

#include <math.h>

#include <type_traits>

#include "bits.hpp"
#include "keywords.hpp"

namespace kassay::emulator {

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;

[[gnu::const]] __host__ __device__ double inverse_erf(double y);
[[gnu::const]] __host__ __device__ double inverse_erfc(double y);
[[gnu::const]] __host__ __device__ double scaled_erfc(double x);
[[gnu::const]] __host__ __device__ double bessel_i(int order, double x);

template <class Real>
__device__ double length_of(int count, const Real* sides) {
  double length = 0;
  for (int i = 0; i < count; ++i) length = __builtin_hypot(length, sides[i]);
  return length;
}

}  // namespace kassay::emulator

// As fmin and fmax do, these prefer a number to a NaN.
template <kassay::emulator::Number A, kassay::emulator::Number B>
__host__ __device__ auto min(A a, B b) {
  const decltype(a + b) x = a, y = b;
  return y < x || x != x ? y : x;  // NOLINT(misc-redundant-expression)
}
template <kassay::emulator::Number A, kassay::emulator::Number B>
__host__ __device__ auto max(A a, B b) {
  const decltype(a + b) x = a, y = b;
  return y > x || x != x ? y : x;  // NOLINT(misc-redundant-expression)
}

__host__ __device__ inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
__host__ __device__ inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
__host__ __device__ inline long long llmin(long long a, long long b) { return min(a, b); }
__host__ __device__ inline long long llmax(long long a, long long b) { return max(a, b); }
__host__ __device__ inline unsigned long long ullmin(unsigned long long a, unsigned long long b) {
  return min(a, b);
}
__host__ __device__ inline unsigned long long ullmax(unsigned long long a, unsigned long long b) {
  return max(a, b);
}

/// Reduces the angle before it multiplies by pi, so that multiples of one half give exact results.
__host__ __device__ inline void sincospi(double x, double* sine, double* cosine) {
  const double turn = __builtin_remainder(x, 2);
  const double quadrant = __builtin_rint(2 * turn);
  const double angle = M_PI * (turn - quadrant / 2);
  const double s = __builtin_sin(angle), c = __builtin_cos(angle);
  *sine = quadrant == 0 ? s : quadrant == 1 ? c : quadrant == -1 ? -c : -s;
  *cosine = quadrant == 0 ? c : quadrant == 1 ? -s : quadrant == -1 ? s : -c;
}

__host__ __device__ inline void sincospif(float x, float* sine, float* cosine) {
  double s = 0, c = 0;
  sincospi(x, &s, &c);
  *sine = static_cast<float>(s);
  *cosine = static_cast<float>(c);
}
__host__ __device__ inline void sincospi(float x, float* sine, float* cosine) {
  sincospif(x, sine, cosine);
}
__host__ __device__ inline void sincos(float x, float* sine, float* cosine) {
  sincosf(x, sine, cosine);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define KASSAY_MATHS(name, ...)                                     \
  __host__ __device__ inline double name(double x) { __VA_ARGS__; } \
  __host__ __device__ inline float name##f(float x) { return static_cast<float>(name(double{x})); }
#define KASSAY_FLOAT_OVERLOAD(name)           \
  template <kassay::emulator::OneOf<float> T> \
  __host__ __device__ T name(T x) {           \
    return name##f(x);                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

// Newer C libraries have some of these.
#if !__GLIBC_PREREQ(2, 41)
KASSAY_MATHS(sinpi, double s = 0, c = 0; sincospi(x, &s, &c); return s)
KASSAY_MATHS(cospi, double s = 0, c = 0; sincospi(x, &s, &c); return c)
#endif
#if !__GLIBC_PREREQ(2, 42)
KASSAY_MATHS(rsqrt, return 1 / __builtin_sqrt(x))
#endif
KASSAY_MATHS(rcbrt, return 1 / __builtin_cbrt(x))
KASSAY_MATHS(normcdf, return __builtin_erfc(-x * M_SQRT1_2) / 2)
KASSAY_MATHS(normcdfinv, return -M_SQRT2 * kassay::emulator::inverse_erfc(2 * x))
KASSAY_MATHS(erfinv, return kassay::emulator::inverse_erf(x))
KASSAY_MATHS(erfcinv, return kassay::emulator::inverse_erfc(x))
KASSAY_MATHS(erfcx, return kassay::emulator::scaled_erfc(x))
KASSAY_MATHS(cyl_bessel_i0, return kassay::emulator::bessel_i(0, x))
KASSAY_MATHS(cyl_bessel_i1, return kassay::emulator::bessel_i(1, x))

KASSAY_FLOAT_OVERLOAD(sinpi)
KASSAY_FLOAT_OVERLOAD(cospi)
KASSAY_FLOAT_OVERLOAD(rsqrt)
KASSAY_FLOAT_OVERLOAD(rcbrt)
KASSAY_FLOAT_OVERLOAD(normcdf)
KASSAY_FLOAT_OVERLOAD(normcdfinv)
KASSAY_FLOAT_OVERLOAD(erfinv)
KASSAY_FLOAT_OVERLOAD(erfcinv)
KASSAY_FLOAT_OVERLOAD(erfcx)
KASSAY_FLOAT_OVERLOAD(cyl_bessel_i0)
KASSAY_FLOAT_OVERLOAD(cyl_bessel_i1)
KASSAY_FLOAT_OVERLOAD(exp10)

#undef KASSAY_FLOAT_OVERLOAD
#undef KASSAY_MATHS

// NOLINTBEGIN(bugprone-macro-parentheses)
#define KASSAY_NORMS(T, f)                                                              \
  __device__ inline T norm##f(int count, const T* sides) {                              \
    return kassay::emulator::length_of(count, sides);                                   \
  }                                                                                     \
  __device__ inline T rnorm##f(int count, const T* sides) {                             \
    return 1 / kassay::emulator::length_of(count, sides);                               \
  }                                                                                     \
  __device__ inline T norm4d##f(T x, T y, T z, T w) {                                   \
    return __builtin_hypot(__builtin_hypot(x, y), __builtin_hypot(z, w));               \
  }                                                                                     \
  __device__ inline T rnorm4d##f(T x, T y, T z, T w) { return 1 / norm4d(x, y, z, w); } \
  __device__ inline T norm3d##f(T x, T y, T z) { return norm4d(x, y, z, 0); }           \
  __device__ inline T rnorm3d##f(T x, T y, T z) { return rnorm4d(x, y, z, 0); }         \
  __device__ inline T rhypot##f(T x, T y) { return rnorm4d(x, y, 0, 0); }               \
  __device__ inline T fdivide##f(T x, T y) { return x / y; }
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_NORMS(double, )
KASSAY_NORMS(float, f)

#undef KASSAY_NORMS
