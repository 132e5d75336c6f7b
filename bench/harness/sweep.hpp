// Times kernels over sizes and tuning values, each point only once it has passed.
#pragma once

#include "bench/harness/sampler.hpp"
#include "bench/harness/verify.hpp"

namespace kassay {

struct SweepSettings {
  /// Two sizes of the first axis, and the first value of each other.
  bool quick = false;
  double seconds_per_point = 0.2;
  std::filesystem::path failure_folder = "kassay-failures";
};

struct Measurement {
  Check check;
  /// The two parts of the check's label.
  std::string input, tuning;
  Cost cost;
  /// Only if the check passed.
  std::optional<Summary> time;
};

class Sweep {
 public:
  Sweep(const Selection& selection, SweepSettings settings);

  /// Registers every row with Google Benchmark, which measures a row by running it.
  void register_benchmarks();

  /// Measures all the rows, and gives Google Benchmark's JSON for them.
  std::string run();

  const std::vector<Measurement>& measurements() const { return measurements_; }

  /// Those of the measurements, and those of kernels that had nothing to run.
  std::vector<Check> checks() const;

 private:
  struct Row {
    const CatalogEntry* kernel;
    const Variant* variant;
    Point point;
    std::filesystem::path file;
    Point tuning;

    std::string input() const;
  };

  const Measurement& measure(const Row& row);

  SweepSettings settings_;
  std::uint64_t seed_;
  std::vector<Row> rows_;
  std::vector<Check> skipped_;
  std::vector<Measurement> measurements_;
  // Neighbouring rows share a case, and its reference result.
  const Row* loaded_ = nullptr;
  Case problem_{};
  std::optional<Judge> judge_;
};

/// Throughput, with a line for each input and a column for each tuning.
std::string sweep_table(const std::vector<Measurement>& measurements);

}  // namespace kassay
