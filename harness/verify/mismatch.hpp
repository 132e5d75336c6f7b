// Compares a result with what was expected.
#pragma once

#include <optional>

#include "kassay/entry/tolerance.hpp"

namespace kassay {

/// The byte with which outputs start. It makes a NaN that no arithmetic on numbers gives.
inline constexpr unsigned char poison_byte = 0xFF;

bool is_poison(double value);

/// Says where `got` is worst, if that is outside the tolerance. `old` is the input of an array that
/// is changed in place, or null.
std::optional<std::string> compare(const std::string& name, const Array& got, const Array& expected,
                                   const Array* old, const Tolerance& tolerance);

}  // namespace kassay
