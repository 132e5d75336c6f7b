// The values that a kernel must take in the arrays of reals that its entry does not generate.
#pragma once

#include <cmath>
#include <limits>

namespace kassay {

/// By default every value, NaN and infinity included.
struct Domain {
  double low = -HUGE_VAL, high = HUGE_VAL;
  bool has_families = true;

  bool contains(double value) const {
    return std::isnan(value) ? std::isinf(low) && std::isinf(high) : low <= value && value <= high;
  }
};

/// Both ends are included. It holds for each part of a complex number.
inline Domain between(double low, double high) { return {.low = low, .high = high}; }

inline Domain finite() {
  return between(std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max());
}

/// Only noise from -1 to 1, and random bits in integers.
inline Domain only_noise() { return {.low = -1, .high = 1, .has_families = false}; }

}  // namespace kassay
