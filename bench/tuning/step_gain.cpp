#include "bench/tuning/step_gain.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/core/process/task_result.hpp"
#include "harness/support/text.hpp"

namespace kassay {

// As it passes between workers.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepGain, deck, variant, is_timed, default_seconds,
                                   tuned_seconds, verdict)

namespace {

using namespace simulation;

bool table_changes_step(const Deck& deck, const RunSettings& tuned) {
  bool changes = false;
  RunSettings watched = tuned;
  watched.watch = [&](const CatalogEntry& kernel, const void* arguments) {
    const auto* choice =
        tuned.table->find({kernel.name, array_bytes(kernel.signature, arguments)}, tuned.threads);
    const Variant* named = kernel.find(tuned.backend, tuned.variant);
    const std::string& usual = (named ? named : kernel.find(tuned.backend))->name;
    changes |= choice && (choice->variant != usual || !choice->values.empty());
  };
  Simulation(deck, watched).step();
  return changes;
}

void time_both(StepGain& gain, const Deck& deck, const RunSettings& tuned, int rounds) {
  RunSettings plain = tuned;
  plain.table = nullptr;
  ReferenceRun(deck).verify(tuned);
  std::vector<double> before, after;
  for (int round = 0; round < std::max(rounds, 2); ++round) {
    before.push_back(run(deck, plain).timing->seconds_per_step.median);
    after.push_back(run(deck, tuned).timing->seconds_per_step.median);
  }
  const Summary was = summarise(before), now = summarise(after);
  const Change change = Change::between(was.median, was.spread(), now.median, now.spread());
  gain.is_timed = true;
  gain.default_seconds = was.median;
  gain.tuned_seconds = now.median;
  gain.verdict = change.against(least_gain);
}

StepGain gain_on(const StepVariant& variant, Deck deck, RunSettings tuned, int rounds) {
  const Activity activity(Blame::code_under_test, "the step");
  tuned.variant = variant.name;
  deck.write_no_files();
  // One period after the first step is enough for the slow variant.
  const bool is_slow = tuned.backend != Backend::cuda && &variant == &baseline_step;
  deck.steps = std::clamp<Index>(deck.steps, 2, is_slow ? 15 : 200);
  StepGain gain{.deck = deck.path.stem(), .variant = variant.name};
  if (table_changes_step(deck, tuned)) time_both(gain, deck, tuned, rounds);
  return gain;
}

}  // namespace

std::vector<StepGain> gains_on_step(const Deck& deck, const RunSettings& settings, int rounds) {
  return result_of_task("the gain on the step", [&] {
    return std::vector{gain_on(fused_step, deck, settings, rounds),
                       gain_on(baseline_step, deck, settings, rounds)};
  });
}

Json gains_json(const std::vector<StepGain>& gains) {
  Json rows = Json::array();
  for (const StepGain& gain : gains) {
    rows.push_back({{"deck", gain.deck}, {"variant", gain.variant}, {"gain", nullptr}});
    if (!gain.is_timed) continue;
    rows.back().update({{"default_seconds", gain.default_seconds},
                        {"tuned_seconds", gain.tuned_seconds},
                        {"gain", gain.gain()},
                        {"verdict", name_of(gain.verdict)}});
  }
  return rows;
}

std::string describe_gains(const std::vector<StepGain>& gains) {
  std::string text;
  for (const StepGain& gain : gains) {
    text += fmt::format("The {} step of {}: ", gain.variant, gain.deck);
    text += gain.is_timed ? fmt::format("{} by default, {} tuned, a gain of {:.2f} ({}).\n",
                                        with_prefix(gain.default_seconds, "s"),
                                        with_prefix(gain.tuned_seconds, "s"), gain.gain(),
                                        name_of(gain.verdict))
                          : "no gain, since the table changes none of its kernels.\n";
  }
  return text;
}

}  // namespace kassay
