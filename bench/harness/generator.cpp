#include "bench/harness/generator.hpp"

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
  if (array.type() == ElementType::float64) {
    for (double& value : array.view<double>()) value = uniform(low, high);
  } else if (array.type() == ElementType::complex128) {
    for (Complex& value : array.view<Complex>()) value = {uniform(low, high), uniform(low, high)};
  } else {
    for (std::uint64_t& value : array.view<std::uint64_t>()) value = bits();
  }
}

const Value& Generator::value(std::string_view axis) const {
  for (const Setting& setting : point_) {
    if (setting.name == axis) return setting.value;
  }
  throw std::logic_error("the kernel has no axis " + std::string(axis));
}

}  // namespace kassay
