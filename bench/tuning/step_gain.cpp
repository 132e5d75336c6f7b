#include "bench/tuning/step_gain.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/report/verdict.hpp"
#include "harness/support/text.hpp"

namespace kassay {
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

Json time_both(const Deck& deck, const RunSettings& tuned, int rounds) {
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
  return {{"default_seconds", was.median},
          {"tuned_seconds", now.median},
          {"gain", was.median / now.median},
          {"verdict", name_of(change.against(least_gain))}};
}

}  // namespace

Json gains_on_step(const Deck& deck, const RunSettings& settings, int rounds) {
  Json gains = Json::array();
  for (const StepVariant* variant : {&fused_step, &baseline_step}) {
    RunSettings tuned = settings;
    tuned.variant = variant->name;
    Deck timed = deck;
    timed.diagnostics.reset();
    // One period after the first step is enough for the slow variant.
    const bool is_slow = settings.backend != Backend::cuda && variant == &baseline_step;
    timed.steps = std::clamp<Index>(deck.steps, 2, is_slow ? 15 : 200);
    Json gain{{"deck", deck.path.stem().string()}, {"variant", variant->name}, {"gain", nullptr}};
    if (table_changes_step(timed, tuned)) gain.update(time_both(timed, tuned, rounds));
    gains.push_back(gain);
  }
  return gains;
}

std::string describe_gains(const Json& gains) {
  std::string text;
  for (const Json& gain : gains) {
    text += fmt::format("The {} step of {}: ", gain["variant"].get<std::string>(),
                        gain["deck"].get<std::string>());
    text += gain["gain"].is_null()
                ? "no gain, since the table changes none of its kernels.\n"
                : fmt::format("{} by default, {} tuned, a gain of {:.2f} ({}).\n",
                              with_prefix(gain["default_seconds"], "s"),
                              with_prefix(gain["tuned_seconds"], "s"), gain["gain"].get<double>(),
                              gain["verdict"].get<std::string>());
  }
  return text;
}

}  // namespace kassay
