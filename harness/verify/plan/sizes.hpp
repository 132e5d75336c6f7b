// Checks at sizes that an entry does not list. Each series is one check, since how far it gets
// depends on the machine, and a check's name must not.
#pragma once

#include "harness/verify/plan/explorer.hpp"

namespace kassay {

/// Doubles an axis towards its largest timed size, for as long as that is quick. For a GPU it goes
/// on to a size at which a row no longer fits the shared memory that a launch has by default.
std::optional<Tried> larger_sizes(const Explorer& explorer, const Axis& axis);

/// Sizes on either side of each block and tile size, for an axis that `plan_checks` leaves out.
std::optional<Tried> block_edges(const Explorer& explorer, const Axis& axis);

}  // namespace kassay
