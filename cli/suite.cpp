// The stages come in the order of their worth, and each is saved as it ends.
#include <fmt/format.h>

#include "bench/report/resources.hpp"
#include "bench/step/report.hpp"
#include "bench/step/shipped_decks.hpp"
#include "bench/timing/sweep.hpp"
#include "cli/commands.hpp"
#include "cli/suite_folder.hpp"
#include "harness/core/compiled_kernels.hpp"
#include "harness/core/process/guard.hpp"
#include "harness/support/files.hpp"
#include "harness/verify/verify.hpp"

namespace kassay::cli {
namespace {

using namespace simulation;

class Suite {
 public:
  explicit Suite(const Options& options)
      : options_(options),
        backend_(options.one_backend()),
        folder_(options.out.empty() ? "kassay-results" : options.out),
        results_{.seed = options.selection.seed} {}

  int run() {
    verify_kernels();
    if (backend_ == Backend::emulated) {
      say("\nThe emulated back end is never timed.\n");
    } else {
      if (is_of_all_kernels() && !was_stopped()) until_stopped([&] { time_steps(); });
      if (!was_stopped()) sweep_kernels();
    }
    const Tally counts = tally(results_.checks);
    const std::string problems =
        "\n== All checks, those of timed points included\n" + describe_problems(results_.checks);
    results_.summary += problems + counts.line() + "\n";
    folder_.save(results_, was_stopped());
    fmt::print("{}The results are in {}; report.html shows them.\n{}\n", problems,
               folder_.path().string(), counts.line());
    return exit_status(counts, options_.backend);
  }

 private:
  /// A program with kernels of its own is about those.
  bool is_of_all_kernels() const { return options_.selection.patterns.empty(); }

  /// Saves all that is known, and then shows what is new.
  void say(const std::string& text) {
    results_.summary += text;
    folder_.save(results_, true);
    if (is_first_time(results_.summary)) print_text(stdout, text);
  }

  void verify_kernels() {
    // Whatever ends the run from here on, the folder says that it is partial.
    say("== Verification\n");
    results_.checks = kassay::verify(options_.on_named_or_all(), folder_.failures());
    if (!compiled_kernels().empty() && !was_stopped())
      results_.resources = resources_json(results_.checks, is_of_all_kernels());
    say(describe_counts(results_.checks));
  }

  void time_steps() {
    say("\n== The PIC step\n");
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
                                 .threads = options_.threads_on(backend_),
                                 .graph = graph};
      // One period after the first step is enough for the slow variant.
      Deck deck = whole;
      if (backend_ != Backend::cuda && variant == &baseline_step && !options_.full)
        deck.steps = std::min<Index>(deck.steps, 15);
      Check check{"step", backend_, variant->name, "deck:" + name + (graph ? "/graph" : ""),
                  backend_ == Backend::reference ? Outcome::repeated : Outcome::passed};
      std::string text;
      try {
        const Json timed = run_task(check.name(), [&] {
          Json json;
          guard({"the step", backend_, true}, 0, [&] {
            if (!reference) reference.emplace(whole);
            const Difference difference = reference->verify(settings);
            json = run_json(deck, simulation::run(deck, settings), difference);
          });
          return json;
        });
        results_.step["format_version"] = format_version;
        results_.step["runs"].push_back(timed);
        text = describe_run(timed);
      } catch (const Failure& failure) {
        check.fail(failure);
      }
      results_.checks.push_back(check);
      say(text);
    }
  }

  void sweep_kernels() {
    const Sweep sweep = run_sweep(plan_sweep(options_.on(backend_), !options_.full),
                                  {.seconds_per_point = options_.full ? 0.1 : 0.03,
                                   .failure_folder = folder_.failures(),
                                   .spare_rounds = options_.full ? 1 : 0},
                                  results_.seed);
    std::ranges::copy(sweep.checks, std::back_inserter(results_.checks));
    if (sweep.measurements.empty()) return;
    results_.bench = sweep_json(sweep.measurements, backend_, results_.seed, was_stopped());
    say("\n== Throughput\n" + sweep_table(sweep.measurements));
  }

  const Options& options_;
  Backend backend_;
  SuiteFolder folder_;
  SuiteResults results_;
};

}  // namespace

int suite(const Options& options) { return Suite(options).run(); }

}  // namespace kassay::cli
