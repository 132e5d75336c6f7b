// CUDA's complex types and their arithmetic.
#pragma once
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_types.h"

typedef double2 cuDoubleComplex;
typedef float2 cuFloatComplex, cuComplex;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define KASSAY_COMPLEX(Z, T, f)                                                                   \
  KASSAY_PURE Z make_##Z(T re, T im) { return KASSAY_VALUE(Z, re, im); }                          \
  KASSAY_PURE T cuCreal##f(Z z) { return z.x; }                                                   \
  KASSAY_PURE T cuCimag##f(Z z) { return z.y; }                                                   \
  KASSAY_PURE Z cuConj##f(Z z) { return make_##Z(z.x, -z.y); }                                    \
  KASSAY_PURE Z cuCadd##f(Z a, Z b) { return make_##Z(a.x + b.x, a.y + b.y); }                    \
  KASSAY_PURE Z cuCsub##f(Z a, Z b) { return make_##Z(a.x - b.x, a.y - b.y); }                    \
  KASSAY_PURE Z cuCmul##f(Z a, Z b) {                                                             \
    return make_##Z(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                                \
  }                                                                                               \
  KASSAY_PURE Z cuCfma##f(Z a, Z b, Z c) { return cuCadd##f(cuCmul##f(a, b), c); }                \
  static __inline__ __host__ __device__ T cuCabs##f(Z z) { return __builtin_hypot##f(z.x, z.y); } \
  static __inline__ __host__ __device__ Z cuCdiv##f(Z a, Z b) {                                   \
    const T size = cuCabs##f(b);                                                                  \
    return cuCmul##f(make_##Z(a.x / size, a.y / size), make_##Z(b.x / size, -b.y / size));        \
  }
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_COMPLEX(cuDoubleComplex, double, )
KASSAY_COMPLEX(cuFloatComplex, float, f)

#undef KASSAY_COMPLEX

KASSAY_PURE cuComplex make_cuComplex(float re, float im) { return make_float2(re, im); }
KASSAY_PURE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
  return make_double2(z.x, z.y);
}
KASSAY_PURE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return make_float2((float)z.x, (float)z.y);
}
