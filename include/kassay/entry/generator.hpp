// What a catalog entry uses to make a kernel's input.
#pragma once

#include <cstdint>

#include "kassay/entry/array.hpp"
#include "kassay/entry/axis.hpp"

namespace kassay {

/// Seeded random values, the point to make them for, and arrays that live as long as it does.
class Generator {
 public:
  Generator(Point point, std::uint64_t seed) : point_(std::move(point)), state_(seed) {}

  /// The point's value on an axis.
  Index operator[](std::string_view axis) const { return std::get<Index>(value(axis)); }
  double number(std::string_view axis) const { return std::get<double>(value(axis)); }
  const std::string& text(std::string_view axis) const {
    return std::get<std::string>(value(axis));
  }

  std::uint64_t bits();
  double uniform(double low, double high);
  /// From low to high, both included.
  Index integer(Index low, Index high);

  template <class T, class... Extents>
  View<T, sizeof...(Extents)> zeros(Extents... extents) {
    arrays_.push_back(Array::of<T>({extents...}));
    return arrays_.back().view<T, sizeof...(Extents)>();
  }

  /// Values, or the parts of complex ones, that are uniform between low and high. Integers include
  /// both.
  template <class T = double, class... Extents>
  View<T, sizeof...(Extents)> random(double low, double high, Extents... extents) {
    const auto view = zeros<T>(extents...);
    if constexpr (std::is_integral_v<T>) {
      for (T& value : view) value = integer(low, high);
    } else {
      fill(arrays_.back(), low, high);
    }
    return view;
  }

  View<Word> random_words(Index count) { return random<Word>(0, 0, count); }

  /// The same for an array of any type, but integers get all their bits at random.
  void fill(const Array& array, double low, double high);

 private:
  const Value& value(std::string_view axis) const;

  Point point_;
  std::uint64_t state_;
  std::vector<Array> arrays_;
};

}  // namespace kassay
