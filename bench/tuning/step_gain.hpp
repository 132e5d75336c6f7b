// What a tuning table does for a whole step, where a kernel's gain can vanish.
#pragma once

#include "bench/step/run.hpp"
#include "harness/core/context.hpp"

namespace kassay {

/// For each variant of the step, runs the deck with and without the settings' table, in
/// alternation. The tuned run is verified first.
Json gains_on_step(const simulation::Deck& deck, const simulation::RunSettings& settings,
                   int rounds);

std::string describe_gains(const Json& gains);

}  // namespace kassay
