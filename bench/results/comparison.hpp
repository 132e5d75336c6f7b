// What changed between two runs.
#pragma once

#include "bench/results/saved_run.hpp"

namespace kassay {

/// Changes of time below this share do not count, unless the user says otherwise.
inline constexpr double default_threshold = 0.1;

/// `warnings`, `rows` of times, changed `resources`, and the count of `regressions` in those two.
Json compare_runs(const SavedRun& old_run, const SavedRun& new_run, double threshold);

std::string comparison_text(const Json& comparison);

/// For a pull request. Rows that did not change are folded away.
std::string comparison_markdown(const Json& comparison);

}  // namespace kassay
