// The change between a vector's (r, theta) and (p, m) components.
#pragma once

#include "kernels/runtime/complex.hpp"

namespace kassay::pic {

/// The r and theta components of a vector, or its p and m components.
struct Transverse {
  Complex first, second;
};

constexpr Transverse to_rt(Complex p, Complex m) { return {p + m, times_i(p - m)}; }
constexpr Transverse to_pm(Complex r, Complex t) {
  return {0.5 * (r - times_i(t)), 0.5 * (r + times_i(t))};
}

}  // namespace kassay::pic
