#include <fmt/format.h>

#include "bench/report/exports.hpp"
#include "bench/timing/sweep.hpp"
#include "bench/tuning/tuning_file.hpp"
#include "cli/commands.hpp"
#include "harness/support/files.hpp"
#include "harness/verify/results.hpp"

namespace kassay::cli {

int bench(const Options& options) {
  const Backend backend = options.timed_backend();
  const Selection selection = options.on(backend);
  SweepPlan plan = plan_sweep(selection);
  if (!options.table.empty())
    keep_tuned(plan, read_tuning_table(options.table, backend).get(), selection);
  const Sweep sweep = run_sweep(plan, options.meter("both"), selection.seed);
  if (!sweep.measurements.empty()) {
    const Json json = sweep_json(sweep.measurements, backend, selection.seed, was_stopped());
    // Part of a run must not take the place of a whole one.
    if (was_stopped()) {
      set_aside(options.json);
      set_aside(options.csv);
    }
    write_json(options.json, json);
    if (!options.csv.empty()) write_text(options.csv, bench_csv(json));
  }
  fmt::print(options.text(), "{}\n{}{}\n", sweep_table(sweep.measurements),
             describe_problems(sweep.checks), tally(sweep.checks).line());
  return exit_status(tally(sweep.checks), backend);
}

}  // namespace kassay::cli
