// What times that were taken side by side say of two programs.
#pragma once

#include <optional>
#include <vector>
#include "bench/report/verdict.hpp"

namespace kassay {

struct Pair {
  double old_seconds, new_seconds;
};

/// Of turns that all did the same work: the old program's median time, and that times the median
/// ratio, so that a few disturbed turns count for nothing.
Pair typical(const std::vector<Pair>& turns);

/// Pairs that are independent of each other.
class Evidence {
 public:
  void add(Pair pair) { pairs_.push_back(pair); }

  /// None with no pairs.
  std::optional<Pair> mean() const;

  /// The ratio of the two sums, and the half-width of its confidence interval. That is infinite
  /// with too few pairs.
  Change change() const;

  /// `cannot_tell` while it may be slower, and `noisy` while it may only be faster.
  Verdict verdict(double threshold) const;

 private:
  std::vector<Pair> pairs_;
};

}  // namespace kassay
