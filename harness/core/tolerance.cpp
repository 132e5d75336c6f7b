#include "kassay/entry/tolerance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace kassay {
namespace {

using enum Tolerance::Measure;

constexpr double epsilon = std::numeric_limits<double>::epsilon();

}  // namespace

Tolerance Tolerance::with_terms(double size, const std::vector<std::string>& outputs) const {
  Tolerance result = *this;
  for (const std::string& output : outputs) result.terms.emplace_back(output, size);
  return result;
}

Tolerance Tolerance::with_component_terms(const std::string& output,
                                          std::vector<double> sizes) const {
  Tolerance result = *this;
  std::ranges::replace_if(sizes, [](double size) { return !std::isfinite(size); }, 0);
  result.component_terms[output] = std::move(sizes);
  return result;
}

Tolerance Tolerance::per_item(int leading_axes) const {
  Tolerance result = *this;
  result.item_axes = leading_axes;
  result.rule += ", per item";
  return result;
}

Tolerance identical() { return {"bit for bit", bits}; }
Tolerance exact() { return {"exact", value}; }
Tolerance norm_within(double bound) { return {"2-norm", norm, bound}; }
Tolerance within(double bound) {
  return {fmt::format("{:g}", bound), Tolerance::Measure::largest, bound};
}
Tolerance off_by(Index slack) {
  return {.rule = fmt::format("within {}", slack), .integer_slack = slack};
}

Tolerance roundings(double count) {
  return {"roundings of the terms", Tolerance::Measure::largest, count * epsilon, true, true};
}

Tolerance reordered_sum(double n, double roundings_per_term) {
  // Roundings add up like a random walk. This is over ten of its standard deviations.
  const double count = 4 * std::sqrt(n) + roundings_per_term;
  return {"reordered sum", Tolerance::Measure::largest, count * epsilon, true, true};
}

}  // namespace kassay
