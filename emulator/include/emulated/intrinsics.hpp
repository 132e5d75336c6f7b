// CUDA's intrinsics. The fast ones are as accurate here as the C library's functions.
#pragma once

#include <math.h>

#include "keywords.hpp"
#include "packed.hpp"
#include "rounding.hpp"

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

__device__ inline float __frsqrt_rn(float x) { return static_cast<float>(1 / __builtin_sqrt(x)); }
__device__ inline float __fdividef(float a, float b) { return a / b; }
__device__ inline float __saturatef(float x) { return kassay::emulator::within_unit(x); }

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
__device__ inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
__device__ inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}
/// The place of the `offset`th set bit, counting up or down from `base`.
__device__ inline unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned place = base; place < 32; place += step) {
    if ((mask >> place & 1) != 0) offset -= step;
    if (offset == 0) return place;
  }
  return ~0U;
}
__device__ inline unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
__device__ inline unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
__device__ inline unsigned long long __nv_bswap64(unsigned long long x) {
  return __builtin_bswap64(x);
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

__device__ inline int __hadd(int a, int b) { return static_cast<int>((0LL + a + b) >> 1); }
__device__ inline int __rhadd(int a, int b) { return static_cast<int>((1LL + a + b) >> 1); }
__device__ inline unsigned __uhadd(unsigned a, unsigned b) { return (0ULL + a + b) >> 1; }
__device__ inline unsigned __urhadd(unsigned a, unsigned b) { return (1ULL + a + b) >> 1; }
__device__ inline unsigned __usad(unsigned a, unsigned b, unsigned sum) {
  return sum + (a > b ? a - b : b - a);
}
__device__ inline unsigned __sad(int a, int b, unsigned sum) {
  return sum + __builtin_llabs(1LL * a - b);
}
