// Tries a size beyond 2^31 on the emulator, with no memory of that size.
#pragma once

#include "harness/core/case.hpp"
#include "harness/verify/check.hpp"

namespace kassay {

inline constexpr Index size_beyond_32_bits = (Index{1} << 31) + (1 << 20);

/// Two of these fit an int, and their product does not. A grid can have this many blocks on any
/// axis.
inline constexpr Index root_beyond_32_bits = 3 << 14;

/// What a case would be at other sizes.
struct Stretch {
  std::function<Shape(const Parameter&, const Shape& real)> shape;
  std::function<Index(const Parameter&, Index real)> integer;
};

/// Every extent and integer that holds `size` holds `size_beyond_32_bits` in its place.
Stretch stretch_of_value(Index size);

/// The sizes of these names are `root_beyond_32_bits`. Empty unless an array has them all.
std::optional<Stretch> stretch_of_names(const Case& problem, const std::vector<std::string>& names);

/// Calls the variant as if the case were stretched. `check` fails if an index then wraps, and is
/// skipped if the size is refused or the index cannot be followed.
Check check_index_width(Check check, const Case& problem, const Variant& variant,
                        const Stretch& stretch);

}  // namespace kassay
