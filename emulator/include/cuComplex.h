// CUDA's complex types and their arithmetic.
#pragma once

#include "emulated/keywords.hpp"
#include "vector_types.h"

inline namespace kassay_emulated {

using cuDoubleComplex = double2;
using cuFloatComplex = float2;
using cuComplex = float2;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define KASSAY_COMPLEX(Z, T, f)                                                              \
  constexpr Z make_##Z(T re, T im) { return {re, im}; }                                      \
  constexpr T cuCreal##f(Z z) { return z.x; }                                                \
  constexpr T cuCimag##f(Z z) { return z.y; }                                                \
  __host__ __device__ inline T cuCabs##f(Z z) { return __builtin_hypot##f(z.x, z.y); }       \
  constexpr Z cuConj##f(Z z) { return {z.x, -z.y}; }                                         \
  constexpr Z cuCadd##f(Z a, Z b) { return {a.x + b.x, a.y + b.y}; }                         \
  constexpr Z cuCsub##f(Z a, Z b) { return {a.x - b.x, a.y - b.y}; }                         \
  constexpr Z cuCmul##f(Z a, Z b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
  constexpr Z cuCfma##f(Z a, Z b, Z c) { return cuCadd##f(cuCmul##f(a, b), c); }             \
  __host__ __device__ inline Z cuCdiv##f(Z a, Z b) {                                         \
    const T size = cuCabs##f(b);                                                             \
    return cuCmul##f({a.x / size, a.y / size}, {b.x / size, -b.y / size});                   \
  }
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_COMPLEX(cuDoubleComplex, double, )
KASSAY_COMPLEX(cuFloatComplex, float, f)

#undef KASSAY_COMPLEX

constexpr cuComplex make_cuComplex(float re, float im) { return {re, im}; }
constexpr cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return {z.x, z.y}; }
constexpr cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return {static_cast<float>(z.x), static_cast<float>(z.y)};
}

}  // namespace kassay_emulated
