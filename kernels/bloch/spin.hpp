// A spin's relaxation and a pulse's turn, in the frame of the pulse's axis.
#pragma once

#include <cmath>
#include <numbers>

#include "kassay/bloch.hpp"
#include "kernels/runtime/complex.hpp"

namespace kassay::bloch {

KASSAY_HOST_DEVICE inline Complex polar(double modulus, double angle) {
  return {modulus * std::cos(angle), modulus * std::sin(angle)};
}

/// Rates per ms. A background spin is all zeros, and so gives no signal.
struct Tissue {
  double r1 = 0, r2 = 0, omega = 0, pd = 0;

  /// What a wait multiplies Mx + i My by.
  KASSAY_HOST_DEVICE Complex transverse(double t) const {
    return polar(std::exp(-r2 * t), omega * t);
  }
  /// What a wait multiplies Mz - pd by.
  KASSAY_HOST_DEVICE double longitudinal(double t) const { return std::exp(-r1 * t); }
};

/// Spins beyond the last, which fill a block or a vector, count as background.
constexpr Tissue tissue_of(const SimulateSpins& a, Index s) {
  constexpr double least = 1e-4;
  if (s >= a.t1.size() || a.t1[s] <= least || a.t2[s] <= least || a.pd[s] <= least) return {};
  return {1 / a.t1[s], 1 / a.t2[s], 2 * std::numbers::pi / 1000 * a.df[s], a.pd[s]};
}

/// What all spins share of one pulse.
struct Pulse {
  double cos_flip, sin_flip;
  Complex to_next;  ///< Turns Mx + i My from this pulse's frame to that of the next.
};

KASSAY_HOST_DEVICE inline Pulse pulse_of(const SimulateSpins& a, Index k) {
  const double next_phase = k + 1 < a.phase.size() ? a.phase[k + 1] : 0;
  // Spoiling schedules make phases so large that their difference would lose digits.
  return {std::cos(a.flip[k]), std::sin(a.flip[k]), polar(1, a.phase[k]) * polar(1, -next_phase)};
}

}  // namespace kassay::bloch
