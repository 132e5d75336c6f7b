// The one way in which kernels are timed.
#pragma once

#include <vector>

#include "bench/harness/trial.hpp"

namespace kassay {

/// Seconds.
struct Summary {
  double median, lower_quartile, upper_quartile;
  Index count;

  /// The distance between the quartiles, as a share of the median.
  double spread() const { return median > 0 ? (upper_quartile - lower_quartile) / median : 0; }
};

Summary summarise(std::vector<double> seconds);

/// Times single runs of a trial that has run once, so with plans made and the cache warm. Inputs
/// are restored outside the interval. It stops once `budget_seconds` of wall time have passed,
/// restoring included, and it has five samples.
Summary sample(Trial& trial, double budget_seconds);

}  // namespace kassay
