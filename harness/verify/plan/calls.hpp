// Checks that call a variant as real programs do, on sizes that its entry lists.
#pragma once

#include "harness/verify/plan/explorer.hpp"

namespace kassay {

/// One context serves a small size on the axis, then the largest, and then the smallest again.
std::optional<Check> resized_calls(const Explorer& explorer, const Axis& axis);

/// The context has a stream that nothing orders with the default one.
Check on_own_stream(const Explorer& explorer);

}  // namespace kassay
