#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/step/result.hpp"
#include "bench/step/shipped_decks.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "harness/core/case_file.hpp"
#include "harness/core/process/guard.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "simulation/capture.hpp"
#include "simulation/io/series.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::cli {
namespace {

using namespace simulation;

struct StepOptions {
  explicit StepOptions(CommandLine& line) {
    line.input("DECK", deck, "A deck's file, or the name of a shipped one").required();
    line.number("--steps", steps, Index{0}, most_steps, "Run this many steps, not the deck's");
    line.path("--restart", restart, "Go on from this checkpoint, or the latest in this folder");
    add_backend(line, backend);
    add_variant(line, variant);
    add_threads(line, threads);
    add_table(line, table);
    line.flag("--verify", verify, "First compare a few steps with the reference")
        .output("--state-out", state_out, "Write the final state to this file")
        .choice("--graph", {"both", "on", "off"}, graph,
                "Whether a GPU gets steps as CUDA graphs (default: both)")
        .text("--capture", capture, "Save this kernel's live inputs as a case file")
        .number("--at", at, Index{0}, most_steps, "The step to capture, from 0")
        .needs("--capture")
        .output("--out", out, "That file (default: KERNEL.stepN.h5)")
        .needs("--capture")
        .json(json)
        .parse();
  }

  std::string deck, restart, variant, table, state_out, graph, capture, out, json;
  std::optional<Index> steps;
  std::optional<Backend> backend;
  std::optional<int> threads;
  bool verify = false;
  Index at = 0;
};

/// This rank's, or empty if nothing is to be captured.
std::filesystem::path capture_file(const StepOptions& options) {
  if (options.capture.empty()) return {};
  std::filesystem::path file = options.out;
  if (file.empty())
    file = fmt::format("{}.step{}.h5", kernel_named(options.capture).name, options.at);
  if (ranks::world().size > 1)
    file.replace_extension(fmt::format("rank{}.h5", ranks::world().rank));
  return file;
}

/// Refuses a file that has two roles, one of them an output's. The command line alone does not show
/// the deck's files, nor the name that a capture gets.
void require_distinct_files(const Deck& deck, const StepOptions& options, bool runs) {
  namespace fs = std::filesystem;
  struct File {
    const char* role;
    fs::path path;
    bool is_output;
  };
  std::vector<File> files{
      {"the deck", deck.path, false},    {"initial_state", deck.initial_state.value_or(""), false},
      {"--table", options.table, false}, {"--state-out", options.state_out, true},
      {"--json", options.json, true},    {"the captured case", capture_file(options), true}};
  if (deck.restart) files.push_back({"restart", *deck.restart, false});
  std::map<std::string, fs::path> series;
  if (runs && deck.diagnostics) series["diagnostics"] = deck.diagnostics->directory;
  if (runs && deck.checkpoints) series["checkpoints"] = deck.checkpoints->directory;
  std::erase_if(files, [](const File& file) { return file.path.empty(); });
  for (const File& file : files) {
    for (const auto& [table, directory] : series) {
      // A run keeps the checkpoints up to its own start.
      if (table == "checkpoints" && file.path == deck.restart) continue;
      deck.require(
          !is_in_series(directory, file.path),
          fmt::format("{} is {}, among the snapshots that this run writes; expected another "
                      "{}.directory than {}",
                      file.role, file.path.string(), table, directory.string()));
    }
    for (const File& other : files) {
      if (&other == &file || !other.is_output) continue;
      deck.require(!is_same_file(file.path, other.path),
                   fmt::format("{} is {}, which would replace {}; expected another file",
                               other.role, other.path.string(), file.role));
    }
  }
}

/// With a graph only where the run can have one, so that what is verified is what is timed.
RunSettings settings_for(const Deck& deck, const StepOptions& options) {
  RunSettings settings =
      run_settings(one_backend(options.backend), options.variant, options.threads, options.table);
  settings.graph = options.graph != "off";
  if (options.verify && settings.backend == Backend::reference) {
    throw InputError(
        "--verify would compare the reference with itself; expected another --backend");
  }
  if (const std::optional<std::string> obstacle = why_no_graph(deck, settings)) {
    deck.require(options.graph != "on", "--graph on cannot be had: " + *obstacle);
    settings.graph = false;
  }
  return settings;
}

/// Says what it wrote.
std::string save_capture(const Deck& deck, RunSettings settings, const StepOptions& options) {
  const CatalogEntry& kernel = kernel_named(options.capture);
  const Index at = options.at;
  if (at >= deck.steps) {
    throw InputError(fmt::format(
        "--at {} is not among the run's {} steps, which count from 0; --steps makes it longer", at,
        deck.steps));
  }
  const std::filesystem::path file = capture_file(options);
  settings.variant = options.variant;
  const std::string source = fmt::format("step {} of {} on {}", at, deck.path.filename().string(),
                                         name_of(settings.backend));
  report_findings(settings.backend, [&] {
    write_case(file, capture(deck, settings, kernel, at), {},
               {.source = source, .variant = kernel.find(settings.backend)->name});
  });
  return fmt::format("Wrote {}: {} at {}\n", file.string(), kernel.name, source);
}

StepResult verify_and_run(const Deck& deck, const RunSettings& settings, bool verifies,
                          const std::string& state_out) {
  // A table can put a program's own variants into the step.
  const Activity activity(Blame::code_under_test, "the step");
  const OutputDiverted diverted;
  std::optional<Difference> verified;
  RunReport report{};
  report_findings(settings.backend, [&] {
    if (verifies) verified = ReferenceRun(deck).verify(settings);
    report = run(deck, settings, !state_out.empty());
  });
  if (report.state && ranks::world().rank == 0) write_state(state_out, *report.state);
  report.state.reset();
  return {deck, report, verified};
}

}  // namespace

int step(CommandLine& line) {
  StepOptions options(line);
  Deck deck = find_deck(options.deck);
  deck.steps = options.steps.value_or(deck.steps);
  if (!options.restart.empty()) deck.restart = find_checkpoint(options.restart);
  RunSettings settings = settings_for(deck, options);
  const bool is_first_rank = ranks::world().rank == 0;
  const bool runs = options.capture.empty() || options.verify || !options.json.empty() ||
                    !options.state_out.empty();
  require_distinct_files(deck, options, runs);
  require_writable(capture_file(options));
  if (runs && is_first_rank) prepare_folders(deck);

  // In a run of its own, so that it is in no time.
  if (!options.capture.empty()) line.print(save_capture(deck, settings, options));
  if (!runs) return 0;

  const StepResult result = verify_and_run(deck, settings, options.verify, options.state_out);
  Json json = step_json(result);
  std::string text = describe(result);
  if (settings.graph &&
      (options.graph.empty() ? result.report.timing.has_value() : options.graph == "both")) {
    settings.graph = false;
    const StepResult without_graph = verify_and_run(deck, settings, options.verify, "");
    json["without_graph"] = step_json(without_graph);
    text += describe(without_graph);
  }
  if (!is_first_rank) return 0;
  // The file is first, in case the output's pipe has closed.
  write_json(options.json, json);
  line.print(text);
  return 0;
}

}  // namespace kassay::cli
