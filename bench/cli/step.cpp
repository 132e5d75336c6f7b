#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/cli/commands.hpp"
#include "bench/harness/case_file.hpp"
#include "bench/harness/errors.hpp"
#include "bench/ranks/ranks.hpp"
#include "bench/simulation/capture.hpp"
#include "bench/simulation/report.hpp"

namespace kassay::cli {
namespace {

using namespace simulation;

void save_capture(const Deck& deck, RunSettings settings, const Options& options) {
  const CatalogEntry& kernel = kernel_named(options.capture);
  const Index at = options.at.value_or(0);
  if (at >= deck.steps) {
    throw InputError(fmt::format(
        "--at {} is not among the run's {} steps, which count from 0; --steps makes it longer", at,
        deck.steps));
  }
  std::filesystem::path file =
      options.out.empty() ? fmt::format("{}.step{}.h5", kernel.name, at) : options.out;
  if (ranks::world().size > 1)
    file.replace_extension(fmt::format("rank{}.h5", ranks::world().rank));
  settings.variant = options.selection.variant;
  const std::string source = fmt::format("step {} of {} on {}", at, deck.path.filename().string(),
                                         name_of(settings.backend));
  write_case(file, capture(deck, settings, kernel, at), {},
             {source, kernel.find(settings.backend)->name});
  fmt::print(options.text(), "Wrote {}: {} at {}\n", file.string(), kernel.name, source);
}

}  // namespace

int step(const Options& options) {
  Deck deck = read_deck(options.input);
  deck.steps = options.steps.value_or(deck.steps);
  RunSettings settings = options.run_settings(options.one_backend());
  if (!options.capture.empty()) {
    // In a run of its own, so that it is in no time.
    save_capture(deck, settings, options);
    if (!options.verify && options.json.empty() && options.state_out.empty()) return 0;
  }

  std::optional<Difference> verified;
  if (options.verify) verified = ReferenceRun(deck).verify(settings);
  const RunReport report = run(deck, settings, !options.state_out.empty());
  Json json = run_json(deck, report, verified);
  std::string text = describe_run(json);
  if (report.settings.graph &&
      (options.graph.empty() ? report.timing.has_value() : options.graph == "both")) {
    settings.graph = false;
    if (options.verify) verified = ReferenceRun(deck).verify(settings);
    text += describe_run(json["without_graph"] = run_json(deck, run(deck, settings), verified));
  }
  if (ranks::world().rank != 0) return 0;
  fmt::print(options.text(), "{}", text);
  if (report.state) write_state(options.state_out, *report.state);
  write_json(options.json, json);
  return 0;
}

}  // namespace kassay::cli
