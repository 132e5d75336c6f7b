// A run's conclusions, in one screen.
#pragma once

#include "bench/report/saved_run.hpp"

namespace kassay {

/// Whether it is right, what changed since the run before, the step, and what to speed up first.
std::string overview(const SavedRun& run, const std::optional<SavedRun>& before);

}  // namespace kassay
