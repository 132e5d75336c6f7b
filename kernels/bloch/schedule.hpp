// The pulse train, prepared for the `series` variant.
#pragma once

#include <vector>

#include "kernels/bloch/spin.hpp"

namespace kassay::bloch {

/// The series of exp(x) with so many terms is exact to rounding for |x| up to its radius. T1 is
/// long, so the longitudinal series can be the shorter.
inline constexpr int transverse_terms = 9, longitudinal_terms = 5;
inline constexpr double transverse_radius = 1.0 / 16, longitudinal_radius = 1.0 / 640;

/// Each TR is one of a few anchors plus an offset, which is within the series' radius for every
/// spin. A constant TR needs one anchor, and at worst each pulse has its own.
struct Schedule {
  struct Step {
    Pulse pulse;
    Index anchor;
    double offset;
  };
  std::vector<Step> steps;
  std::vector<double> anchors;

  explicit Schedule(const SimulateSpins& a);
};

}  // namespace kassay::bloch
