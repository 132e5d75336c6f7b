// The stages come in the order of their worth, and each is saved as it ends.
#include <fmt/format.h>

#include "bench/report/overview.hpp"
#include "bench/report/resources.hpp"
#include "bench/step/result.hpp"
#include "bench/step/shipped_decks.hpp"
#include "bench/timing/sweep.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/suite_folder.hpp"
#include "harness/core/compiled_kernels.hpp"
#include "harness/core/process/guard.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/verify/reach.hpp"
#include "harness/verify/verify.hpp"

namespace kassay::cli {
namespace {

using namespace simulation;

struct SuiteOptions {
  explicit SuiteOptions(CommandLine& line) : program(line.program()) {
    line.path("--out", out, "The folder for the results (default: kassay-results)");
    add_backend(line, backend);
    line.flag("--full", full, "Sweep every size, for longer, and time more decks").parse();
  }

  std::string program, out = "kassay-results";
  std::optional<Backend> backend;
  bool full = false;
};

class Suite {
 public:
  explicit Suite(const SuiteOptions& options)
      : options_(options),
        selection_(selection_on({}, options.backend)),
        backend_(one_backend(options.backend)),
        folder_(options.out),
        failures_{.folder = folder_.failures(), .program = options.program},
        results_{.seed = selection_.seed} {}

  int run() {
    verify_kernels();
    if (backend_ == Backend::emulated) {
      record("\nThe emulated back end is never timed.\n");
    } else {
      if (is_of_all_kernels() && !was_stopped()) until_stopped([&] { time_steps(); });
      if (!was_stopped()) sweep_kernels();
    }
    const Tally counts = tally(results_.checks);
    results_.summary +=
        fmt::format("\n== All checks, those of the step and the sweep included\n{}{}\n",
                    describe_problems(results_.checks), counts.line());
    const SavedRun saved = folder_.save(results_, was_stopped());
    print_text(
        stdout,
        fmt::format("{}\n{}\n{}\n", overview(saved, folder_.previous()),
                    wrapped(fmt::format("The rest is in {}: open report.html, or read summary.txt.",
                                        folder_.path().string())),
                    counts.line()));
    return exit_status(counts, options_.backend);
  }

 private:
  /// A program with kernels of its own is about those.
  bool is_of_all_kernels() const { return selection_.patterns.empty(); }

  /// Adds to the summary, and saves all that is known.
  void record(const std::string& text) {
    results_.summary += text;
    folder_.save(results_, true);
  }

  void verify_kernels() {
    // Whatever ends the run from here on, the folder says that it is partial.
    record("== Verification\n");
    results_.checks = kassay::verify(selection_, failures_);
    if (!compiled_kernels().empty() && !was_stopped())
      results_.resources = resources_json(kernel_uses(results_.checks, is_of_all_kernels()));
    record(describe_acceptances() + describe_unreached() + describe_counts(results_.checks));
  }

  void time_steps() {
    record("\n== The PIC step\n");
    time_step("lwfa");
    if (!options_.full) return;
    for (const char* name : {"uniform", "lwfa_cubic"}) time_step(name);
  }

  /// Verifies each variant of the step on a deck, and times those that pass.
  void time_step(const std::string& name) {
    const Deck whole = shipped_deck(name);
    std::optional<ReferenceRun> reference;
    for (const auto& [variant, graph] :
         {std::pair{&baseline_step, false}, {&fused_step, false}, {&fused_step, true}}) {
      if (backend_ == Backend::reference && !variant->runs_on_reference) continue;
      if (graph && backend_ != Backend::cuda) continue;
      const RunSettings settings{.backend = backend_,
                                 .variant = variant->name,
                                 .threads = threads_on(backend_, {}),
                                 .graph = graph};
      // One period after the first step is enough for the slow variant.
      Deck deck = whole;
      if (backend_ != Backend::cuda && variant == &baseline_step && !options_.full)
        deck.steps = std::min<Index>(deck.steps, 15);
      Check check{.kernel = "step",
                  .backend = backend_,
                  .variant = variant->name,
                  .label = "deck:" + name + (graph ? "/graph" : ""),
                  .outcome = backend_ == Backend::reference ? Outcome::repeated : Outcome::passed};
      std::string text;
      try {
        const Json timed = run_task(check.name(), [&] {
          Json json;
          guard({.who = "the step", .backend = backend_, .is_kassays = true}, 0, [&] {
            if (!reference) reference.emplace(whole);
            const Difference difference = reference->verify(settings);
            const StepResult result(deck, simulation::run(deck, settings), difference);
            json = {{"run", step_json(result)}, {"text", describe(result)}};
          });
          return json;
        });
        results_.step["format_version"] = format_version;
        results_.step["runs"].push_back(timed["run"]);
        text = timed["text"];
      } catch (const Failure& failure) {
        check.fail(failure);
      }
      results_.checks.push_back(check);
      record(text);
    }
  }

  void sweep_kernels() {
    const Sweep sweep = run_sweep(plan_sweep(selection_on(selection_, backend_), !options_.full),
                                  {.seconds_per_point = options_.full ? 0.1 : 0.03,
                                   .failures = failures_,
                                   .spare_rounds = options_.full ? 1 : 0},
                                  results_.seed);
    std::ranges::copy(sweep.checks, std::back_inserter(results_.checks));
    if (sweep.measurements.empty()) return;
    results_.bench = sweep_json(sweep.measurements, backend_, results_.seed, was_stopped());
    record("\n== Throughput\n" + sweep_table(sweep.measurements));
  }

  const SuiteOptions& options_;
  Selection selection_;
  Backend backend_;
  SuiteFolder folder_;
  FailureRecords failures_;
  SuiteResults results_;
};

}  // namespace

int suite(CommandLine& line) {
  SuiteOptions options(line);
  return Suite(options).run();
}

}  // namespace kassay::cli
