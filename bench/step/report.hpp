// A run's figures, as JSON and as text.
#pragma once

#include "bench/step/run.hpp"
#include "harness/core/context.hpp"

namespace kassay::simulation {

/// Every rank must call it. `verified` is the result of a comparison with the reference.
Json run_json(const Deck& deck, const RunReport& report, const std::optional<Difference>& verified);

/// From the JSON.
std::string describe_run(const Json& run);

}  // namespace kassay::simulation
