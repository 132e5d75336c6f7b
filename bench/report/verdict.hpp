// Whether two results really differ.
#pragma once

#include <cmath>
#include <string>

namespace kassay {

/// The threshold of tuning: a candidate that loses by less is a tie.
inline constexpr double least_gain = 0.02;

enum class Verdict {
  // Of two times.
  same,
  faster,
  slower,
  cannot_tell,
  noisy,  ///< The change is within the threshold, but its doubt is not.
  // Of a kernel's resources.
  changed,
  spills_more,
  smaller_blocks,
  // Of a count.
  costs_more,
  costs_less,
  // Of a row that lacks a figure.
  failed,
  gone,
  added,
  not_timed,
};

std::string name_of(Verdict verdict);

/// A new time against an old one. Both members are logarithms of ratios.
struct Change {
  double size;
  /// How large a change noise could explain.
  double doubt;

  /// Each noise is a share of its time.
  static Change between(double old_seconds, double old_noise, double seconds, double noise) {
    return {std::log(seconds / old_seconds), std::log1p(old_noise) + std::log1p(noise)};
  }

  bool is_within(double threshold) const { return std::abs(size) <= std::log1p(threshold); }

  /// Changes of less than `threshold`, such as 0.1, do not count.
  Verdict against(double threshold) const {
    const double least = std::log1p(threshold);
    if (std::abs(size) > least + doubt) return size > 0 ? Verdict::slower : Verdict::faster;
    return is_within(threshold) && doubt <= least ? Verdict::same : Verdict::cannot_tell;
  }
};

}  // namespace kassay
