// The complex type that cuFFT takes.
#pragma once

#include "vector_types.h"

inline namespace kassay_emulated {

using cuDoubleComplex = double2;

constexpr cuDoubleComplex make_cuDoubleComplex(double re, double im) { return {re, im}; }
constexpr double cuCreal(cuDoubleComplex z) { return z.x; }
constexpr double cuCimag(cuDoubleComplex z) { return z.y; }

}  // namespace kassay_emulated
