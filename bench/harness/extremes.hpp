// What a kernel may refuse but must not get wrong: sizes at which a grid or a 32-bit index runs
// out, and arrays at odd addresses. The emulator alone tries them.
#pragma once

#include "bench/harness/check.hpp"
#include "bench/harness/coverage.hpp"

namespace kassay {

/// A point that is long on one axis and thin on the others, for each axis that would need more
/// blocks along y or z than a grid can have.
std::vector<Point> long_thin_points(const CatalogEntry& kernel, const Variant& variant,
                                    const Point& tuning, const Selection& selection);

/// Checks with every array one element into its allocation. There are none if the variant needs
/// more alignment than that, and stops at a misaligned access or an assertion.
std::vector<Check> check_unaligned(const CatalogEntry& kernel, const Variant& variant,
                                   const Selection& selection);

/// A failure, if the variant accepts a first axis beyond 2^31 and its index then wraps.
std::optional<Check> check_index_width(const CatalogEntry& kernel, const Variant& variant,
                                       const Selection& selection);

}  // namespace kassay
