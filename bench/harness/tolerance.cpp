#include "bench/harness/tolerance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>

namespace kassay {
namespace {

using enum Tolerance::Measure;

constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr double infinity = std::numeric_limits<double>::infinity();

Complex element(const Array& array, Index i) {
  if (array.type() == ElementType::complex128) return reinterpret_cast<Complex*>(array.data())[i];
  return {reinterpret_cast<double*>(array.data())[i], 0};
}

bool is_poison(double value) {
  return std::bit_cast<std::uint64_t>(value) == std::numeric_limits<std::uint64_t>::max();
}

/// Infinite, never NaN, if only one of them is NaN.
double distance(double got, double expected) {
  if (got == expected || (std::isnan(expected) && std::isnan(got) && !is_poison(got))) return 0;
  return std::isnan(got - expected) ? infinity : std::abs(got - expected);
}

double modulus(Complex value) {
  const double plain = std::sqrt(value.re * value.re + value.im * value.im);
  return std::isnormal(plain) ? plain : std::hypot(value.re, value.im);
}

double finite_modulus(Complex value) {
  const double size = modulus(value);
  return std::isfinite(size) ? size : 0;
}

std::string describe_element(const Array& array, Index i) {
  if (array.type() == ElementType::int64) return fmt::to_string(array.view<Index>()[i]);
  if (array.type() == ElementType::uint64) return fmt::to_string(array.view<std::uint64_t>()[i]);
  const auto [re, im] = element(array, i);
  if (is_poison(re) || is_poison(im)) return "unwritten";
  return array.type() == ElementType::float64 ? fmt::to_string(re) : fmt::format("{}{:+}i", re, im);
}

std::string mismatch(const std::string& name, const Array& got, const Array& expected, Index flat,
                     const std::string& verdict) {
  Shape position = got.shape();
  Index rest = flat;
  for (auto axis = position.rbegin(); axis != position.rend(); ++axis) {
    rest /= std::exchange(*axis, rest % *axis);
  }
  return fmt::format("{}[{}] is {}, expected {}: {}", name, fmt::join(position, ", "),
                     describe_element(got, flat), describe_element(expected, flat), verdict);
}

std::optional<Index> first_unequal(const Array& got, const Array& expected, Index slack) {
  if (std::memcmp(got.data(), expected.data(), got.bytes()) == 0) return std::nullopt;
  const std::size_t width = size_of(got.type());
  const View<Index> a = got.view<Index>(), b = expected.view<Index>();
  for (Index i = 0; i < a.size(); ++i) {
    if (std::memcmp(got.data() + i * width, expected.data() + i * width, width) == 0) continue;
    if (slack == 0 || a[i] < b[i] - slack || a[i] > b[i] + slack) return i;
  }
  return std::nullopt;
}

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
  return {"roundings of the terms", Tolerance::Measure::largest, count * epsilon, true};
}

Tolerance reordered_sum(double n, double roundings_per_term) {
  // Roundings add up like a random walk. This is over ten of its standard deviations.
  const double count = 4 * std::sqrt(n) + roundings_per_term;
  return {"reordered sum", Tolerance::Measure::largest, count * epsilon, true};
}

std::optional<std::string> compare(const std::string& name, const Array& got, const Array& expected,
                                   const Array* old, const Tolerance& tolerance) {
  const bool integers = got.type() == ElementType::int64 || got.type() == ElementType::uint64;
  if (integers || tolerance.measure == bits) {
    const Index slack = integers ? tolerance.integer_slack : 0;
    const std::optional<Index> i = first_unequal(got, expected, slack);
    if (!i) return std::nullopt;
    return mismatch(name, got, expected, *i,
                    slack == 0 ? "they must be equal" : "they must be " + tolerance.rule);
  }

  double least_scale = 0;
  for (const auto& [output, size] : tolerance.terms) {
    if ((output.empty() || output == name) && std::isfinite(size)) {
      least_scale = std::max(least_scale, size);
    }
  }
  const auto components = tolerance.component_terms.find(name);
  const bool is_stack = components != tolerance.component_terms.end();
  Index item_size = 1;
  for (std::size_t axis = is_stack ? 1 : tolerance.item_axes; axis < got.shape().size(); ++axis) {
    item_size *= got.shape()[axis];
  }

  for (Index first = 0, size = got.size(); first < size; first += item_size) {
    if (is_stack) least_scale = components->second.at(first / item_size);
    double scale = least_scale, error = 0;
    long double squared_scale = 0, squared_error = 0;
    Index worst = first;
    for (Index i = first; i < first + item_size; ++i) {
      const Complex a = element(got, i), b = element(expected, i);
      const double difference = modulus({distance(a.re, b.re), distance(a.im, b.im)});
      const double wanted = finite_modulus(b);
      if (difference > error) error = difference, worst = i;
      scale = std::max(scale, wanted);
      if (old && tolerance.counts_old_values)
        scale = std::max(scale, finite_modulus(element(*old, i)));
      if (tolerance.measure != norm) continue;
      squared_error += static_cast<long double>(difference) * difference;
      squared_scale += static_cast<long double>(wanted) * wanted;
    }
    if (tolerance.measure == norm) {
      error = static_cast<double>(std::sqrt(squared_error));
      scale = std::max(least_scale, static_cast<double>(std::sqrt(squared_scale)));
    }
    if (error <= tolerance.bound * scale) continue;
    return mismatch(
        name, got, expected, worst,
        fmt::format("the error is {:.2g} of the scale {:.3g}, and the tolerance {:.2g} ({})",
                    error / scale, scale, tolerance.bound, tolerance.rule));
  }
  return std::nullopt;
}

}  // namespace kassay
