#include "emulator/include/emulated/narrow.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "kassay/emulator.hpp"

namespace kassay::emulator {
namespace {

struct Layout {
  int exponent_bits, fraction_bits;
  int spare_bits = 0;  ///< Zeros below the fraction.
  bool has_infinity = true;

  constexpr int lowest_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
  constexpr unsigned sign() const { return 1U << (exponent_bits + fraction_bits); }
  constexpr unsigned nan() const { return sign() - 1; }
  /// What follows the largest number: an infinity, or failing that a NaN.
  constexpr unsigned overflow() const {
    return has_infinity ? sign() - (1U << fraction_bits) : nan();
  }
};

constinit thread_local std::size_t reals_out_of_range = 0;

/// By Format.
constexpr Layout layouts[] = {{5, 10}, {8, 7}, {8, 10, 13}, {4, 3, 0, false}, {5, 2}};

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

bool rounds_outwards(Rounding rounding, bool is_negative) {
  return rounding == (is_negative ? Rounding::down : Rounding::up);
}

/// The bits of a finite magnitude, as if the exponent had no upper limit.
std::uint64_t encode(const Layout& layout, double magnitude, Rounding rounding, bool is_negative) {
  const int exponent =
      std::max(static_cast<int>(std::bit_cast<std::uint64_t>(magnitude) >> 52) - 1023,
               layout.lowest_exponent());
  const double steps = magnitude * power_of_two(layout.fraction_bits - exponent);
  const auto whole = static_cast<std::int64_t>(steps);
  const double rest = steps - static_cast<double>(whole);
  bool goes_up = rest > 0 && rounds_outwards(rounding, is_negative);
  if (rounding == Rounding::nearest) goes_up = rest > 0.5 || (rest == 0.5 && whole % 2 != 0);
  if (rounding == Rounding::away) goes_up = rest >= 0.5;
  // The leading bit of a normal number adds one to its exponent.
  return (std::int64_t{exponent - layout.lowest_exponent()} << layout.fraction_bits) + whole +
         goes_up;
}

double make_odd(double nearest, double error) {
  if (error == 0 || !std::isfinite(nearest) || std::bit_cast<std::uint64_t>(nearest) % 2 != 0)
    return nearest;
  return std::nextafter(nearest, std::copysign(INFINITY, error));
}

}  // namespace

float widen(Format format, unsigned bits) {
  const Layout& layout = layouts[static_cast<int>(format)];
  bits >>= layout.spare_bits;
  const unsigned magnitude = bits & layout.nan();
  const float sign = (bits & layout.sign()) != 0 ? -1 : 1;
  if (magnitude >= layout.overflow()) {
    return magnitude == layout.overflow() && layout.has_infinity
               ? sign * INFINITY
               : std::numeric_limits<float>::quiet_NaN();
  }
  const int above_lowest = std::max(static_cast<int>(magnitude >> layout.fraction_bits) - 1, 0);
  const unsigned steps = magnitude - (above_lowest << layout.fraction_bits);
  return sign * static_cast<float>(steps * power_of_two(layout.lowest_exponent() + above_lowest -
                                                        layout.fraction_bits));
}

unsigned narrow(Format format, double value, Rounding rounding, bool is_finite) {
  const Layout& layout = layouts[static_cast<int>(format)];
  if (std::isnan(value)) return layout.nan() << layout.spare_bits;
  const bool is_negative = std::signbit(value);
  const bool may_overflow = std::isinf(value) || rounding == Rounding::nearest ||
                            rounding == Rounding::away || rounds_outwards(rounding, is_negative);
  const std::uint64_t most = layout.overflow() - (may_overflow && !is_finite ? 0 : 1);
  std::uint64_t magnitude = most;
  if (!std::isinf(value)) {
    magnitude = encode(layout, std::abs(value), rounding, is_negative);
    reals_out_of_range += magnitude >= layout.overflow() || (magnitude == 0 && value != 0);
  }
  return (std::min(magnitude, most) | (is_negative ? layout.sign() : 0)) << layout.spare_bits;
}

std::size_t count_reals_out_of_range() { return reals_out_of_range; }

double sticky_fma(float a, float b, float c) {
  const double product = double{a} * b, sum = product + c, of_c = sum - product;
  return make_odd(sum, (product - (sum - of_c)) + (c - of_c));
}

double sticky_double(long double whole) {
  const auto nearest = static_cast<double>(whole);
  return make_odd(nearest, static_cast<double>(whole - nearest));
}

}  // namespace kassay::emulator
