// Makes a failing generated input small.
#pragma once

#include "harness/verify/checker.hpp"
#include "harness/verify/selection.hpp"

namespace kassay {

/// Lowers axis and tuning values for as long as the check fails with the same symptom, or a few
/// seconds have passed. Pinned values stay among the pins.
Row shrink(Row start, const Symptom& symptom, const Selection& selection, Checker& checker);

}  // namespace kassay
