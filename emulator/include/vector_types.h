// CUDA's vector types, with its sizes and alignments.
#pragma once
#define __VECTOR_TYPES_H__

#include "emulated/declarations.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
// clang-format off
#define KASSAY_VECTOR4(name, T, alignment)                                          \
  typedef struct __attribute__((aligned(alignment))) name { T x, y, z, w; } name;   \
  KASSAY_PURE name make_##name(T x, T y, T z, T w) { return KASSAY_VALUE(name, x, y, z, w); }

#define KASSAY_VECTORS(name, T)                                                         \
  typedef struct name##1 { T x; } name##1;                                              \
  typedef struct __attribute__((aligned(2 * sizeof(T)))) name##2 { T x, y; } name##2;   \
  typedef struct name##3 { T x, y, z; } name##3;                                        \
  KASSAY_PURE name##1 make_##name##1(T x) { return KASSAY_VALUE(name##1, x); }          \
  KASSAY_PURE name##2 make_##name##2(T x, T y) { return KASSAY_VALUE(name##2, x, y); }  \
  KASSAY_PURE name##3 make_##name##3(T x, T y, T z) { return KASSAY_VALUE(name##3, x, y, z); } \
  KASSAY_VECTOR4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

#define KASSAY_WIDE_VECTORS(name, T) \
  KASSAY_VECTORS(name, T) KASSAY_VECTOR4(name##4_16a, T, 16) KASSAY_VECTOR4(name##4_32a, T, 32)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_VECTORS(char, signed char)
KASSAY_VECTORS(uchar, unsigned char)
KASSAY_VECTORS(short, short)
KASSAY_VECTORS(ushort, unsigned short)
KASSAY_VECTORS(int, int)
KASSAY_VECTORS(uint, unsigned)
KASSAY_VECTORS(float, float)
KASSAY_WIDE_VECTORS(long, long)
KASSAY_WIDE_VECTORS(ulong, unsigned long)
KASSAY_WIDE_VECTORS(longlong, long long)
KASSAY_WIDE_VECTORS(ulonglong, unsigned long long)
KASSAY_WIDE_VECTORS(double, double)

#undef KASSAY_WIDE_VECTORS
#undef KASSAY_VECTORS
#undef KASSAY_VECTOR4

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
