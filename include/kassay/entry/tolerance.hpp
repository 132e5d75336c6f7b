// When two results count as the same.
#pragma once

#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "kassay/entry/array.hpp"

namespace kassay {

/// Each output is judged on its own. Its error is divided by a scale: its largest expected
/// modulus, or the size of the terms that made it if that is larger. NaN passes only where NaN is
/// expected.
struct Tolerance {
  enum class Measure { bits, value, largest, norm };

  std::string rule;
  Measure measure = Measure::value;
  double bound = 0;
  /// If so, the bound is a double's, and grows for an output in single precision.
  bool in_roundings = false;
  /// Whether what an array held before the kernel counts among its terms.
  bool counts_old_values = false;
  /// The leading axes that tell apart items, each of which has its own scale.
  int item_axes = 0;
  /// The least scale, for one output or, with no name, for all.
  std::vector<std::pair<std::string, double>> terms;
  /// For outputs that are stacks of unlike components, the least scale of each component.
  std::map<std::string, std::vector<double>> component_terms;
  /// By how much an integer may differ.
  Index integer_slack = 0;

  /// Says how large the terms can be that cancel in these outputs, or in all if none is named.
  Tolerance with_terms(double size, const std::vector<std::string>& outputs = {""}) const;
  /// Judges one output component by component along its first axis, each with its own terms.
  Tolerance with_component_terms(const std::string& output, std::vector<double> sizes) const;
  Tolerance per_item(int leading_axes = 1) const;
};

/// Bit for bit.
Tolerance identical();
/// Equal in value, so -0 is 0.
Tolerance exact();
/// `count` roundings, in the output's own precision, of the size of the terms.
Tolerance roundings(double count);
/// A sum of n terms in any order, each of them good to `roundings_per_term`.
Tolerance reordered_sum(double n, double roundings_per_term = 1);
/// The 2-norm of the error over that of the expected values.
Tolerance norm_within(double bound);
/// The largest error over the largest expected value: the measure of case files.
Tolerance within(double bound);
/// For a count that rounding can move.
Tolerance off_by(Index slack);

/// The largest modulus in any of these arrays, or a bound within a factor of 1.5 for complex ones.
template <class... Views>
double largest(const Views&... views) {
  double result = 0;
  const auto take = [&](double size) { result = size > result ? size : result; };
  const auto modulus = [](auto value) {
    if constexpr (ComplexNumber<decltype(value)> && requires { value.im; }) {
      return std::abs(value.re) + std::abs(value.im);
    } else {
      return std::abs(value);
    }
  };
  (
      [&] {
        for (const auto value : views) take(modulus(value));
      }(),
      ...);
  return result;
}

}  // namespace kassay
