#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/cli/commands.hpp"
#include "bench/ranks/ranks.hpp"
#include "bench/simulation/report.hpp"

namespace kassay::cli {

int step(const Options& options) {
  using namespace simulation;
  Deck deck = read_deck(options.input);
  deck.steps = options.steps.value_or(deck.steps);
  const Backend backend = options.one_backend();
  const RunSettings settings{backend, step_variant(backend, options.selection.variant).name,
                             options.threads_on(backend)};

  std::optional<Difference> verified;
  if (options.verify) verified = ReferenceRun(deck).verify(settings);
  const RunReport report = run(deck, settings, !options.state_out.empty());
  const Json json = run_json(deck, report, verified);
  if (ranks::world().rank != 0) return 0;
  fmt::print(options.text(), "{}", describe_run(json));
  if (report.state) write_state(options.state_out, *report.state);
  write_json(options.json, json);
  return 0;
}

}  // namespace kassay::cli
