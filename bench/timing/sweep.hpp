// Times kernels over sizes and tuning values, each point only once it has passed.
#pragma once

#include "bench/timing/meter.hpp"
#include "harness/verify/selection.hpp"
#include "kassay/tuning_table.hpp"

namespace kassay {

struct SweepPlan {
  /// Those of one input are neighbours.
  std::vector<Row> rows;
  /// The variants that were asked for and cannot run.
  std::vector<Check> skipped;
};

/// A quick sweep has two sizes of the first axis, the first value of each other, and the usual
/// few of a long list of tuning values.
SweepPlan plan_sweep(const Selection& selection, bool quick = false);

/// Keeps one row for each input and number of threads: the table's choice, or else the default.
/// Pinned tuning values override the table's, which may be null.
void keep_tuned(SweepPlan& plan, const TuningTable* table, const Selection& selection);

struct Sweep {
  std::vector<Measurement> measurements;
  /// Those of the measurements, after the plan's skipped ones.
  std::vector<Check> checks;
};

/// Each round passes over all the rows, so that a slow spell of the machine shows as noise. If
/// the run is stopped, the rows are those that had a round or a verdict.
Sweep run_sweep(const SweepPlan& plan, const MeterSettings& settings, std::uint64_t seed);

/// Registers a row with Google Benchmark, which calls `measure` when it runs the row.
void register_benchmark(const Row& row, const std::function<Measurement()>& measure);

/// Google Benchmark's JSON.
std::string benchmark_json(const std::vector<Measurement>& measurements);

/// Google Benchmark's JSON, with kassay's context added and no time on a row that did not pass.
Json sweep_json(const std::vector<Measurement>& measurements, Backend backend, std::uint64_t seed,
                bool is_partial);

/// The device's limits, and for each variant a table with a line for each input.
std::string sweep_table(const std::vector<Measurement>& measurements);

}  // namespace kassay
