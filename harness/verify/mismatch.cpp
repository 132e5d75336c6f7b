#include "harness/verify/mismatch.hpp"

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
  return with_type(array.type(), [&]<class T>(T /*zero*/) -> std::string {
    const auto [re, im] = array.number(i);
    if (is_poison(re) || is_poison(im)) return "unwritten";
    const T value = array.view<T>()[i];
    if constexpr (ComplexNumber<T>) {
      return fmt::format("{}{:+}i", value.re, value.im);
    } else {
      return fmt::to_string(value);
    }
  });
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

std::string which_is_not_finite(Complex got, Complex expected) {
  if (is_poison(got.re) || is_poison(got.im))
    return "the variant did not write it, or made it of what nothing had written";
  if (std::isfinite(expected.re) && std::isfinite(expected.im))
    return "the variant's value is not finite";
  return "the expected value is not finite, so the reference may be the one at fault";
}

std::optional<Index> first_unequal(const Array& got, const Array& expected, Index slack) {
  if (std::memcmp(got.data(), expected.data(), got.bytes()) == 0) return std::nullopt;
  const std::size_t width = size_of(got.type());
  for (Index i = 0, size = got.size(); i < size; ++i) {
    if (std::memcmp(got.data() + i * width, expected.data() + i * width, width) == 0) continue;
    if (slack == 0 || std::abs(got.number(i).re - expected.number(i).re) > slack) return i;
  }
  return std::nullopt;
}

}  // namespace

/// A float's poison is widened to a double that ends in zeros.
bool is_poison(double value) { return std::bit_cast<std::int64_t>(value) >> 29 == -1; }

std::optional<std::string> compare(const std::string& name, const Array& got, const Array& expected,
                                   const Array* old, const Tolerance& tolerance) {
  const bool integers = is_integer(got.type());
  if (integers || tolerance.measure == bits) {
    const Index slack = integers ? tolerance.integer_slack : 0;
    const std::optional<Index> i = first_unequal(got, expected, slack);
    if (!i) return std::nullopt;
    return mismatch(name, got, expected, *i,
                    slack == 0 ? "they must be equal" : "they must be " + tolerance.rule);
  }

  const double bound = tolerance.bound * (is_single(got.type()) && tolerance.in_roundings
                                              ? std::numeric_limits<float>::epsilon() / epsilon
                                              : 1);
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
      const Complex a = got.number(i), b = expected.number(i);
      const double difference = modulus({distance(a.re, b.re), distance(a.im, b.im)});
      const double wanted = finite_modulus(b);
      if (difference > error) error = difference, worst = i;
      scale = std::max(scale, wanted);
      if (old && tolerance.counts_old_values)
        scale = std::max(scale, finite_modulus(old->number(i)));
      if (tolerance.measure != norm) continue;
      squared_error += static_cast<long double>(difference) * difference;
      squared_scale += static_cast<long double>(wanted) * wanted;
    }
    if (tolerance.measure == norm) {
      error = static_cast<double>(std::sqrt(squared_error));
      scale = std::max(least_scale, static_cast<double>(std::sqrt(squared_scale)));
    }
    if (error <= bound * scale) continue;
    if (std::isinf(error))
      return mismatch(name, got, expected, worst,
                      which_is_not_finite(got.number(worst), expected.number(worst)));
    return mismatch(
        name, got, expected, worst,
        fmt::format("the error is {:.2g} of the scale {:.3g}, and the tolerance {:.2g} ({})",
                    error / scale, scale, bound, tolerance.rule));
  }
  return std::nullopt;
}

}  // namespace kassay
