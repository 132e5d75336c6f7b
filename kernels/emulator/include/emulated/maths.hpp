// The maths functions and intrinsics that CUDA adds to the C library's.
#pragma once

#include <math.h>

#include <bit>
#include <type_traits>

#include "../vector_types.h"
#include "bits.hpp"
#include "keywords.hpp"

namespace kassay::emulator {

/// The pairs for which CUDA overloads min and max: two reals, or two integers of one rank.
template <class A, class B>
concept Comparable =
    (std::is_floating_point_v<A> && std::is_floating_point_v<B>) ||
    std::is_same_v<std::make_unsigned_t<decltype(+A{})>, std::make_unsigned_t<decltype(+B{})>>;

}  // namespace kassay::emulator

inline namespace kassay_emulated {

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

__host__ __device__ inline double rsqrt(double x) { return 1 / __builtin_sqrt(x); }
__host__ __device__ inline float rsqrtf(float x) { return 1 / __builtin_sqrtf(x); }

/// Reduces the angle before it multiplies by pi, so that multiples of one half give exact results.
__host__ __device__ inline void sincospi(double x, double* sine, double* cosine) {
  const double turn = __builtin_remainder(x, 2);
  const double quadrant = __builtin_rint(2 * turn);
  const double angle = M_PI * (turn - quadrant / 2);
  const double s = __builtin_sin(angle), c = __builtin_cos(angle);
  *sine = quadrant == 0 ? s : quadrant == 1 ? c : quadrant == -1 ? -c : -s;
  *cosine = quadrant == 0 ? c : quadrant == 1 ? -s : quadrant == -1 ? s : -c;
}

__device__ inline double __dadd_rn(double a, double b) { return a + b; }
__device__ inline double __dsub_rn(double a, double b) { return a - b; }
__device__ inline double __dmul_rn(double a, double b) { return a * b; }
__device__ inline double __ddiv_rn(double a, double b) { return a / b; }
__device__ inline double __dsqrt_rn(double x) { return __builtin_sqrt(x); }
__device__ inline double __fma_rn(double a, double b, double c) { return __builtin_fma(a, b, c); }

__device__ inline long long __double_as_longlong(double x) { return std::bit_cast<long long>(x); }
__device__ inline double __longlong_as_double(long long x) { return std::bit_cast<double>(x); }
__device__ inline int __float_as_int(float x) { return std::bit_cast<int>(x); }
__device__ inline float __int_as_float(int x) { return std::bit_cast<float>(x); }

__device__ inline int __popc(unsigned x) { return std::popcount(x); }
__device__ inline int __popcll(unsigned long long x) { return std::popcount(x); }
__device__ inline int __ffs(int x) { return __builtin_ffs(x); }
__device__ inline int __ffsll(long long x) { return __builtin_ffsll(x); }
__device__ inline int __clz(int x) { return std::countl_zero(static_cast<unsigned>(x)); }

template <class T>
  requires(std::is_arithmetic_v<T> ||
           kassay::emulator::OneOf<T, char2, char4, uchar2, uchar4, short2, short4, ushort2,
                                   ushort4, int2, int4, uint2, uint4, longlong2, ulonglong2, float2,
                                   float4, double2>)
__device__ T __ldg(const T* address) {
  return *address;
}

}  // namespace kassay_emulated
