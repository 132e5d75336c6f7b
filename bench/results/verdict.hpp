// Whether two times really differ.
#pragma once

#include <cmath>
#include <string>

namespace kassay {

/// The threshold of tuning: a candidate that loses by less is a tie.
inline constexpr double least_gain = 0.02;

/// A new time against an old one. Both members are logarithms of ratios.
struct Change {
  double size;
  /// How large a change noise could explain.
  double doubt;

  /// Each noise is a share of its time.
  static Change between(double old_seconds, double old_noise, double seconds, double noise) {
    return {std::log(seconds / old_seconds), std::log1p(old_noise) + std::log1p(noise)};
  }

  /// Changes of less than `threshold`, such as 0.1, do not count.
  std::string verdict(double threshold) const {
    const double least = std::log1p(threshold);
    if (std::abs(size) > least + doubt) return size > 0 ? "slower" : "faster";
    return std::abs(size) <= least && doubt <= least ? "same" : "cannot tell";
  }
};

}  // namespace kassay
