#include "kassay/entry/generator.hpp"

#include <stdexcept>

namespace kassay {

// SplitMix64. Unlike the standard distributions, it gives the same values with every library.
std::uint64_t Generator::bits() {
  std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return z ^ (z >> 31);
}

double Generator::uniform(double low, double high) {
  return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53);
}

Index Generator::integer(Index low, Index high) {
  return low + static_cast<Index>(bits() % static_cast<std::uint64_t>(high - low + 1));
}

void Generator::fill(const Array& array, double low, double high) {
  with_type(array.type(), [&]<class T>(T /*zero*/) {
    for (T& value : array.view<T>()) {
      if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(bits());
      } else if constexpr (ComplexNumber<T>) {
        value.re = uniform(low, high), value.im = uniform(low, high);
      } else {
        value = uniform(low, high);
      }
    }
  });
}

const Value& Generator::value(std::string_view axis) const {
  for (const Setting& setting : point_) {
    if (setting.name == axis) return setting.value;
  }
  throw std::logic_error("the kernel has no axis " + std::string(axis));
}

}  // namespace kassay
