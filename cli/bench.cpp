#include "bench/report/exports.hpp"
#include "bench/timing/sweep.hpp"
#include "bench/tuning/tuning_file.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "harness/support/files.hpp"
#include "harness/verify/results.hpp"

namespace kassay::cli {

int bench(CommandLine& line) {
  KernelOptions options(line);
  MeterSettings settings{.rounds = 5};
  std::string table, csv;
  add_timing(line, settings, {"both", "cold", "warm"});
  add_table(line, table);
  line.output("--csv", csv, "Write CSV to this file").parse();
  settings.failures = options.failures;

  const Backend backend = timed_backend(options.backend);
  const Selection selection = selection_on(options.selection, backend);
  SweepPlan plan = plan_sweep(selection);
  if (!table.empty()) keep_tuned(plan, read_tuning_table(table, backend).get(), selection);
  const Sweep sweep = run_sweep(plan, settings, selection.seed);
  if (!sweep.measurements.empty()) {
    const Json json = sweep_json(sweep.measurements, backend, selection.seed, was_stopped());
    // Part of a run must not take the place of a whole one.
    if (was_stopped()) {
      set_aside(options.json);
      set_aside(csv);
    }
    write_json(options.json, json);
    if (!csv.empty()) write_text(csv, bench_csv(json));
  }
  line.print(sweep_table(sweep.measurements) + '\n' + describe_problems(sweep.checks) +
             tally(sweep.checks).line() + '\n');
  return exit_status(tally(sweep.checks), backend);
}

}  // namespace kassay::cli
