// The maths functions that CUDA adds to the C library's.
#pragma once

#include <math.h>

#include <type_traits>

#include "bits.hpp"
#include "keywords.hpp"

namespace kassay::emulator {

/// The pairs for which CUDA overloads min and max: two reals, or two integers of one rank.
template <class A, class B>
concept Comparable =
    (std::is_floating_point_v<A> && std::is_floating_point_v<B>) ||
    std::is_same_v<std::make_unsigned_t<decltype(+A{})>, std::make_unsigned_t<decltype(+B{})>>;

}  // namespace kassay::emulator

// As fmin and fmax do, these prefer a number to a NaN.
template <class A, kassay::emulator::Comparable<A> B>
__host__ __device__ auto min(A a, B b) {
  const decltype(a + b) x = a, y = b;
  return y < x || x != x ? y : x;  // NOLINT(misc-redundant-expression)
}
template <class A, kassay::emulator::Comparable<A> B>
__host__ __device__ auto max(A a, B b) {
  const decltype(a + b) x = a, y = b;
  return y > x || x != x ? y : x;  // NOLINT(misc-redundant-expression)
}

__host__ __device__ inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
__host__ __device__ inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
__host__ __device__ inline long long llmin(long long a, long long b) { return min(a, b); }
__host__ __device__ inline long long llmax(long long a, long long b) { return max(a, b); }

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

KASSAY_FLOAT_OVERLOAD(sinpi)
KASSAY_FLOAT_OVERLOAD(cospi)
KASSAY_FLOAT_OVERLOAD(rsqrt)
KASSAY_FLOAT_OVERLOAD(rcbrt)
KASSAY_FLOAT_OVERLOAD(normcdf)
KASSAY_FLOAT_OVERLOAD(exp10)

#undef KASSAY_FLOAT_OVERLOAD
#undef KASSAY_MATHS

__device__ inline double rhypot(double x, double y) { return 1 / __builtin_hypot(x, y); }
__device__ inline float rhypotf(float x, float y) { return 1 / __builtin_hypotf(x, y); }
__device__ inline double norm3d(double x, double y, double z) {
  return __builtin_hypot(__builtin_hypot(x, y), z);
}
__device__ inline float norm3df(float x, float y, float z) {
  return static_cast<float>(norm3d(x, y, z));
}
__device__ inline double rnorm3d(double x, double y, double z) { return 1 / norm3d(x, y, z); }
__device__ inline float rnorm3df(float x, float y, float z) {
  return static_cast<float>(rnorm3d(x, y, z));
}
__device__ inline float fdividef(float x, float y) { return x / y; }
