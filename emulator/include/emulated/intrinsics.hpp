// CUDA's intrinsics. The fast ones are as accurate here as the C library's functions.
#pragma once

#include <math.h>

#include <limits>

#include "keywords.hpp"

// The C library declares these names, but does not define them.
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __tanhf tanhf
#define __sincosf sincosf
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf

namespace kassay::emulator {

/// Hides where a value came from, so that no multiply and add are fused across it.
template <class Real>
__device__ Real rounded(Real x) {
  asm("" : "+m"(x));
  return x;
}

/// A whole number as an integer, or the nearest that there is.
template <class Integer, class Real>
constexpr Integer saturate(Real whole) {
  using Limits = std::numeric_limits<Integer>;
  if (__builtin_isnan(whole)) {
    return sizeof(Real) == 4 && sizeof(Integer) == 4 ? 0 : Integer{1} << (sizeof(Integer) * 8 - 1);
  }
  if (whole >= static_cast<Real>(Limits::max())) return Limits::max();
  return whole <= static_cast<Real>(Limits::min()) ? Limits::min() : static_cast<Integer>(whole);
}

}  // namespace kassay::emulator

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define KASSAY_UNFUSED(T, name, operation)           \
  __device__ inline T name(T a, T b) {               \
    using kassay::emulator::rounded;                 \
    return rounded(rounded(a) operation rounded(b)); \
  }
#define KASSAY_ARITHMETIC(T, letter)                                 \
  KASSAY_UNFUSED(T, __##letter##add_rn, +)                           \
  KASSAY_UNFUSED(T, __##letter##sub_rn, -)                           \
  KASSAY_UNFUSED(T, __##letter##mul_rn, *)                           \
  __device__ inline T __##letter##div_rn(T a, T b) { return a / b; } \
  __device__ inline T __##letter##rcp_rn(T x) { return 1 / x; }      \
  __device__ inline T __##letter##sqrt_rn(T x) { return static_cast<T>(__builtin_sqrt(x)); }
#define KASSAY_ROUNDING(Real, name, Integer, mode, round)                                \
  __device__ inline Integer __##Real##2##name##_##mode(Real x) {                         \
    return kassay::emulator::saturate<Integer>(static_cast<Real>(__builtin_##round(x))); \
  }
#define KASSAY_CONVERSIONS(Real, name, Integer)   \
  KASSAY_ROUNDING(Real, name, Integer, rn, rint)  \
  KASSAY_ROUNDING(Real, name, Integer, rz, trunc) \
  KASSAY_ROUNDING(Real, name, Integer, ru, ceil)  \
  KASSAY_ROUNDING(Real, name, Integer, rd, floor) \
  __device__ inline Real __##name##2##Real##_rn(Integer x) { return static_cast<Real>(x); }
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_ARITHMETIC(double, d)
KASSAY_ARITHMETIC(float, f)
KASSAY_CONVERSIONS(double, int, int)
KASSAY_CONVERSIONS(double, uint, unsigned)
KASSAY_CONVERSIONS(double, ll, long long)
KASSAY_CONVERSIONS(double, ull, unsigned long long)
KASSAY_CONVERSIONS(float, int, int)
KASSAY_CONVERSIONS(float, uint, unsigned)
KASSAY_CONVERSIONS(float, ll, long long)
KASSAY_CONVERSIONS(float, ull, unsigned long long)

#undef KASSAY_CONVERSIONS
#undef KASSAY_ROUNDING
#undef KASSAY_ARITHMETIC
#undef KASSAY_UNFUSED

__device__ inline double __fma_rn(double a, double b, double c) { return __builtin_fma(a, b, c); }
__device__ inline float __fmaf_rn(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
__device__ inline float __frsqrt_rn(float x) { return static_cast<float>(1 / __builtin_sqrt(x)); }
__device__ inline float __fdividef(float a, float b) { return a / b; }
__device__ inline float __saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }
__device__ inline float __double2float_rn(double x) { return static_cast<float>(x); }

__device__ inline long long __double_as_longlong(double x) {
  return __builtin_bit_cast(long long, x);
}
__device__ inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__device__ inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__device__ inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__device__ inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__device__ inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__device__ inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
__device__ inline int __double2hiint(double x) {
  return static_cast<int>(__double_as_longlong(x) >> 32);
}
__device__ inline double __hiloint2double(int high, int low) {
  return __longlong_as_double(static_cast<long long>(high) << 32 | static_cast<unsigned>(low));
}

__device__ inline int __popc(unsigned x) { return __builtin_popcount(x); }
__device__ inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__device__ inline int __ffs(int x) { return __builtin_ffs(x); }
__device__ inline int __ffsll(long long x) { return __builtin_ffsll(x); }
__device__ inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
__device__ inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
__device__ inline unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
}
__device__ inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }
__device__ inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return (1ULL * high << 32 | low) << (shift & 31) >> 32;
}
__device__ inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (1ULL * high << 32 | low) >> (shift & 31);
}
__device__ inline unsigned __byte_perm(unsigned low, unsigned high, unsigned choices) {
  unsigned result = 0;
  for (int byte = 0; byte < 4; ++byte) {
    result |= ((1ULL * high << 32 | low) >> 8 * (choices >> 4 * byte & 7) & 0xFF) << 8 * byte;
  }
  return result;
}

__device__ inline int __mul24(int a, int b) {
  return static_cast<int>(1LL * (a << 8 >> 8) * (b << 8 >> 8));
}
__device__ inline unsigned __umul24(unsigned a, unsigned b) {
  return (a & 0xFFFFFF) * (b & 0xFFFFFF);
}
__device__ inline int __mulhi(int a, int b) { return static_cast<int>(1LL * a * b >> 32); }
__device__ inline unsigned __umulhi(unsigned a, unsigned b) { return 1ULL * a * b >> 32; }
__device__ inline long long __mul64hi(long long a, long long b) {
  return static_cast<long long>(__int128_t{a} * b >> 64);
}
__device__ inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return __uint128_t{a} * b >> 64;
}
