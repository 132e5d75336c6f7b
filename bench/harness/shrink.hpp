// Makes a failing generated input small.
#pragma once

#include "bench/harness/coverage.hpp"

namespace kassay {

/// Lowers axis and tuning values for as long as the check fails in the same way, or a few seconds
/// have passed. `failure` is the message of the check at `start`. Pinned values stay among the
/// pins.
PlannedCheck shrink(const CatalogEntry& kernel, const Variant& variant, PlannedCheck start,
                    const std::string& failure, const Selection& selection);

}  // namespace kassay
