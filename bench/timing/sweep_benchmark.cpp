// Hands measurements to Google Benchmark.
#include <benchmark/benchmark.h>

#include <sstream>

#include "bench/timing/sweep.hpp"

namespace kassay {
namespace {

void count(const Estimate& estimate, const std::string& prefix, benchmark::UserCounters& counters) {
  counters[prefix + "samples"] = static_cast<double>(estimate.time.count);
  counters[prefix + "throttled_samples"] = static_cast<double>(estimate.throttled);
  counters[prefix + "lower_quartile_seconds"] = estimate.time.lower_quartile;
  counters[prefix + "upper_quartile_seconds"] = estimate.time.upper_quartile;
  counters[prefix + "noise"] = estimate.noise;
  counters[prefix + "pace_seconds"] = estimate.pace_seconds;
}

void report(const Measurement& measurement, benchmark::State& state) {
  const Check& check = measurement.check;
  if (!measurement.is_timed()) {
    return state.SkipWithError((name_of(check.outcome) + ": " + check.message).c_str());
  }
  const Estimate main = measurement.time();
  const double seconds = main.time.median;
  state.SetLabel(check.message);
  while (state.KeepRunning()) state.SetIterationTime(seconds);
  const double items_per_second = static_cast<double>(measurement.cost.items) / seconds;
  state.counters["items_per_second"] = items_per_second;
  state.counters["bytes_per_second"] = static_cast<double>(measurement.cost.bytes) / seconds;
  state.counters["flops_per_second"] = measurement.cost.flops_per_item * items_per_second;
  if (const auto share = measurement.share_of_limit()) state.counters["share_of_limit"] = *share;
  count(main, "", state.counters);
  if (measurement.rounds.size() == 1) return;
  const Estimate cold = measurement.time(Cache::cold);
  state.counters["cold_seconds"] = cold.time.median;
  count(cold, "cold_", state.counters);
}

class PlainNameReporter : public benchmark::JSONReporter {
 public:
  void ReportRuns(const std::vector<Run>& reports) override {
    std::vector<Run> runs = reports;
    for (Run& run : runs) {
      run.run_name.iterations = run.run_name.time_type = "";
      // The library's own CPU time is that of handing over a number.
      run.cpu_accumulated_time = run.real_accumulated_time;
    }
    JSONReporter::ReportRuns(runs);
  }
};

}  // namespace

void register_benchmark(const Row& row, const std::function<Measurement()>& measure) {
  const auto body = [measure](benchmark::State& state) { report(measure(), state); };
  // The sampler decides how often to run, so the library is handed one iteration: the median.
  benchmark::RegisterBenchmark(row.name().c_str(), body)
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMicrosecond);
}

std::string benchmark_json(const std::vector<Measurement>& measurements) {
  if (measurements.empty()) return R"({"context": {}, "benchmarks": []})";
  benchmark::ClearRegisteredBenchmarks();
  for (const Measurement& measurement : measurements) {
    register_benchmark(measurement.row, [&measurement] { return measurement; });
  }
  std::ostringstream json;
  PlainNameReporter reporter;
  reporter.SetOutputStream(&json);
  benchmark::RunSpecifiedBenchmarks(&reporter, "all");
  benchmark::ClearRegisteredBenchmarks();
  return json.str();
}

}  // namespace kassay
