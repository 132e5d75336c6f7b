// What a tuning table does for a whole step, where a kernel's gain can vanish.
#pragma once

#include "bench/report/verdict.hpp"
#include "bench/step/run.hpp"
#include "harness/support/json.hpp"

namespace kassay {

struct StepGain {
  std::string deck, variant;
  /// The rest is known only if the table changes one of the step's kernels.
  bool is_timed = false;
  double default_seconds = 0, tuned_seconds = 0;
  Verdict verdict = Verdict::not_timed;

  double gain() const { return default_seconds / tuned_seconds; }
};

/// For each variant of the step, runs the deck with and without the settings' table, in
/// alternation. The tuned run is verified first. It is a task.
std::vector<StepGain> gains_on_step(const simulation::Deck& deck,
                                    const simulation::RunSettings& settings, int rounds);

Json gains_json(const std::vector<StepGain>& gains);

std::string describe_gains(const std::vector<StepGain>& gains);

}  // namespace kassay
