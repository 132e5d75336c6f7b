#include <fmt/format.h>

#include "bench/cli/commands.hpp"
#include "bench/harness/compiled_kernels.hpp"
#include "bench/harness/errors.hpp"
#include "bench/harness/files.hpp"
#include "bench/harness/sweep.hpp"
#include "bench/results/exports.hpp"
#include "bench/results/resources.hpp"
#include "bench/simulation/report.hpp"
#include "bench/simulation/shipped_decks.hpp"

namespace kassay::cli {
namespace {

using namespace simulation;

/// Prints as the suite goes, and keeps the text for its summary file.
class Transcript {
 public:
  void add(const std::string& text) {
    fmt::print("{}", text);
    std::fflush(stdout);
    text_ += text;
  }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// Verifies each variant of the step on a deck, and times those that pass.
void time_step(const std::string& name, Backend backend, const Options& options,
               std::vector<Check>& checks, Json& runs, Transcript& summary) {
  Deck deck = shipped_deck(name);
  const Index steps = deck.steps;
  const ReferenceRun reference(deck);
  for (const auto& [variant, graph] :
       {std::pair{&baseline_step, false}, {&fused_step, false}, {&fused_step, true}}) {
    if (backend == Backend::reference && !variant->runs_on_reference) continue;
    if (graph && backend != Backend::cuda) continue;
    const RunSettings settings{.backend = backend,
                               .variant = variant->name,
                               .threads = options.threads_on(backend),
                               .graph = graph};
    Check& check = checks.emplace_back(
        Check{"step", backend, variant->name, "deck:" + name + (graph ? "/graph" : "")});
    // One period after the first step is enough for the slow variant.
    const bool slow = backend != Backend::cuda && variant == &baseline_step;
    deck.steps = slow && !options.full ? std::min<Index>(steps, 15) : steps;
    try {
      const Difference difference = reference.verify(settings);
      runs.push_back(run_json(deck, run(deck, settings), difference));
      summary.add(describe_run(runs.back()));
    } catch (const WrongResult& error) {
      check.outcome = Outcome::failed;
      check.message = error.what();
    }
  }
}

}  // namespace

int suite(const Options& options) {
  const Backend backend = options.one_backend();
  const std::filesystem::path out = options.out.empty() ? "kassay-results" : options.out;
  make_folder(out);
  const std::uint64_t seed = options.selection.seed;
  Transcript summary;

  // What an earlier run left would otherwise pass for this one's.
  const auto save = [&](const char* name, const Json& json) {
    if (json.is_null()) {
      std::filesystem::remove(out / name);
    } else {
      write_json(out / name, json);
    }
  };
  std::vector<Check> checks = kassay::verify(options.on_named_or_all(), out / "failures");
  save("verify.json", checks_json(checks, seed));
  write_text(out / "verify.xml", junit_xml(checks));
  const bool is_whole = options.selection.patterns.empty();
  save("resources.json", compiled_kernels().empty() ? Json() : resources_json(checks, is_whole));
  summary.add("== Verification\n" + describe_counts(checks));

  Json rows, steps;
  if (backend == Backend::emulated) {
    summary.add("\nThe emulated back end is never timed.\n");
  } else {
    const bool quick = !options.full && backend != Backend::cuda;
    const Sweep sweep = run_sweep(plan_sweep(options.on(backend), quick),
                                  {.seconds_per_point = options.full ? 0.1 : 0.03,
                                   .failure_folder = out / "failures",
                                   .spare_rounds = options.full ? 1 : 0},
                                  seed);
    if (!sweep.measurements.empty()) {
      rows = sweep_json(sweep.measurements, backend, seed);
      summary.add("\n== Throughput\n" + sweep_table(sweep.measurements));
    }
    std::ranges::copy(sweep.checks, std::back_inserter(checks));
  }
  save("bench.json", rows);

  // A program with kernels of its own is about those.
  if (backend != Backend::emulated && is_whole) {
    summary.add("\n== The PIC step\n");
    Json runs = Json::array();
    time_step("lwfa", backend, options, checks, runs, summary);
    if (options.full) {
      for (const char* name : {"uniform", "lwfa_cubic"})
        time_step(name, backend, options, checks, runs, summary);
    }
    steps = {{"format_version", format_version}, {"runs", runs}};
  }
  save("step.json", steps);
  write_text(out / "report.html", report_page(read_runs({out})));

  summary.add(fmt::format("\n== All checks, those of timed points included\n{}",
                          describe_problems(checks)));
  fmt::print("The results are in {}; report.html shows them.\n", out.string());
  summary.add(tally(checks).line() + "\n");
  write_text(out / "summary.txt",
             fmt::format("kassay suite, format_version {}\n\n{}", format_version, summary.text()));
  return exit_status(checks);
}

}  // namespace kassay::cli
