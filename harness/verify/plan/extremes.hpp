// Checks on the emulator at its limits. A variant may refuse sizes at which a grid or a 32-bit
// index runs out, and arrays at odd addresses, but must not get them wrong.
#pragma once

#include "harness/verify/plan/explorer.hpp"

namespace kassay {

/// Each axis that could need more blocks along y or z than a grid can have.
std::vector<Tried> long_axes(const Explorer& explorer, const Config& config);

/// Every array starts one element into its allocation.
std::vector<Check> unaligned_arrays(const Explorer& explorer);

/// The first axis is beyond 2^31.
std::optional<Check> index_width(const Explorer& explorer);

/// Two axes of one array each fit an int, but their product does not.
std::vector<Check> index_products(const Explorer& explorer);

}  // namespace kassay
