// The semicircle window as one polynomial for each of its nodes, which vectorises across them.
#pragma once

#include "kernels/nufft/windows.hpp"

namespace kassay::nufft {

struct Polynomials {
  /// With these, the fit's error is well below the window's own.
  int terms;
  /// By power and node, and zero beyond the window's width.
  alignas(64) double coefficients[Semicircle::widest + 2][Semicircle::widest] = {};

  Polynomials(int width, double beta);

  /// The polynomials' variable, which is from -1 to 1.
  static constexpr double variable(double offset, int width) { return 2 * offset + (width - 1); }
};

}  // namespace kassay::nufft
