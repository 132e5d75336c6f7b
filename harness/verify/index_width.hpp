// Tries a size beyond 2^31 on the emulator, with no memory of that size.
#pragma once

#include "harness/core/case.hpp"
#include "harness/verify/check.hpp"

namespace kassay {

inline constexpr Index size_beyond_32_bits = (Index{1} << 31) + (1 << 20);

/// Calls the variant as if the case had that size wherever it has `size`. `check` fails if an index
/// then wraps, and is skipped if the size is refused or the index cannot be followed.
Check check_index_width(Check check, const Case& problem, const Variant& variant, Index size);

}  // namespace kassay
