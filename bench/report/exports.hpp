// Results for other programs.
#pragma once

#include "bench/report/saved_run.hpp"

namespace kassay {

/// A line for each row of `bench`'s JSON.
std::string bench_csv(const Json& bench);

/// One HTML page that needs no network. It opens with its conclusions about the last run, which it
/// compares with the first.
std::string report_page(const std::vector<SavedRun>& runs);

/// page.html with its style and script, as the build stored them.
extern const std::string_view page_template;

}  // namespace kassay
