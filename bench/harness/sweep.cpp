#include "bench/harness/sweep.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <sstream>

#include "bench/harness/case_file.hpp"
#include "bench/harness/errors.hpp"
#include "bench/harness/progress.hpp"

namespace kassay {
namespace {

std::vector<Point> sweep_points(const CatalogEntry& kernel, const Selection& selection,
                                bool quick) {
  std::vector<Axis> axes = kernel.axes;
  for (Axis& axis : axes) {
    if (quick)
      axis.timed.resize(std::min<std::size_t>(axis.timed.size(), &axis == axes.data() ? 2 : 1));
    axis.timed = selection.values_of(axis, axis.timed);
  }
  return timed_points(axes);
}

void report(const Measurement& measurement, benchmark::State& state) {
  if (!measurement.time) {
    const Check& check = measurement.check;
    return state.SkipWithError((name_of(check.outcome) + ": " + check.message).c_str());
  }
  const Summary& time = *measurement.time;
  state.SetLabel(measurement.check.message);
  while (state.KeepRunning()) state.SetIterationTime(time.median);
  const double items_per_second = static_cast<double>(measurement.cost.items) / time.median;
  state.counters["items_per_second"] = items_per_second;
  state.counters["bytes_per_second"] = static_cast<double>(measurement.cost.bytes) / time.median;
  state.counters["flops_per_second"] = measurement.cost.flops_per_item * items_per_second;
  state.counters["samples"] = static_cast<double>(time.count);
  state.counters["lower_quartile_seconds"] = time.lower_quartile;
  state.counters["upper_quartile_seconds"] = time.upper_quartile;
}

class SweepReporter : public benchmark::JSONReporter {
 public:
  explicit SweepReporter(Index rows) : progress_("bench", rows) {}

  void ReportRuns(const std::vector<Run>& reports) override {
    std::vector<Run> runs = reports;
    for (Run& run : runs) {
      progress_.next(run.run_name.function_name);
      run.run_name.iterations = run.run_name.time_type = "";
      // The library's own CPU time is that of handing over a number.
      run.cpu_accumulated_time = run.real_accumulated_time;
    }
    JSONReporter::ReportRuns(runs);
  }

 private:
  Progress progress_;
};

}  // namespace

std::string Sweep::Row::input() const { return file.empty() ? describe(point) : case_label(file); }

Sweep::Sweep(const Selection& selection, SweepSettings settings)
    : settings_(std::move(settings)), seed_(selection.seed) {
  const Workload workload = workload_of(selection);
  for (std::size_t i = 0; i < workload.kernels.size(); ++i) {
    const CatalogEntry* kernel = workload.kernels[i];
    const std::filesystem::path file = workload.files.empty() ? "" : workload.files[i];
    const std::vector<const Variant*> variants = runnable_variants(*kernel, selection, skipped_);
    for (const Point& point :
         file.empty() ? sweep_points(*kernel, selection, settings_.quick) : std::vector<Point>(1)) {
      for (const Variant* variant : variants) {
        for (const Point& tuning : timed_points(selection.tuning_axes(*variant))) {
          rows_.push_back({kernel, variant, point, file, tuning});
        }
      }
    }
  }
}

const Measurement& Sweep::measure(const Row& row) {
  if (!loaded_ || loaded_->kernel != row.kernel || loaded_->point != row.point ||
      loaded_->file != row.file) {
    judge_.reset();
    problem_ = {};
    problem_ =
        row.file.empty() ? generate_case(*row.kernel, row.point, seed_) : read_case(row.file);
    judge_.emplace(problem_, seed_);
    loaded_ = &row;
  }
  std::optional<Summary> time;
  Check check = judge_->check(*row.variant, row.tuning, [&](Trial& trial) {
    trial.poison_outputs();
    const Summary summary = sample(trial, settings_.seconds_per_point);
    // A kernel can be right only on its first call.
    if (const auto fault = judge_->fault_in(trial))
      throw WrongResult("on a repeated call, " + *fault);
    time = summary;
  });
  const auto failed_before = [&](const Measurement& earlier) {
    return earlier.check.outcome == Outcome::failed && earlier.check.kernel == check.kernel &&
           earlier.check.variant == check.variant;
  };
  if (check.outcome == Outcome::failed && std::ranges::none_of(measurements_, failed_before)) {
    record_failure(check, problem_, row.tuning, seed_, settings_.failure_folder);
  }
  return measurements_.emplace_back(
      Measurement{check, row.input(), describe(row.tuning), problem_.cost(), time});
}

void Sweep::register_benchmarks() {
  for (const Row& row : rows_) {
    const Check named{row.kernel->name, row.variant->backend, row.variant->name,
                      check_label(row.input(), row.tuning)};
    const auto body = [this, &row](benchmark::State& state) { report(measure(row), state); };
    // The sampler decides how often to run, so the library is handed one iteration: the median.
    benchmark::RegisterBenchmark(named.name().c_str(), body)
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMicrosecond);
  }
}

std::string Sweep::run() {
  if (rows_.empty()) return R"({"context": {}, "benchmarks": []})";
  std::ostringstream json;
  SweepReporter reporter(std::ssize(rows_));
  reporter.SetOutputStream(&json);
  benchmark::ClearRegisteredBenchmarks();
  register_benchmarks();
  benchmark::RunSpecifiedBenchmarks(&reporter, "all");
  return json.str();
}

std::vector<Check> Sweep::checks() const {
  std::vector<Check> all = skipped_;
  for (const Measurement& measurement : measurements_) all.push_back(measurement.check);
  return all;
}

}  // namespace kassay
