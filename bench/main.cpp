// The catalog as a plain Google Benchmark program, with that library's flags and reporters.
#include <benchmark/benchmark.h>

#include <cstdio>

#include "bench/timing/sweep.hpp"
#include "harness/support/files.hpp"

int main(int argc, char** argv) try {
  using namespace kassay;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::AddCustomContext("format_version", std::to_string(format_version));
  benchmark::AddCustomContext("device", device_of(fastest_backend()).describe().name);
  const Selection everything{.backends = {fastest_backend()}};
  Meter meter({}, everything.seed);
  bool any_failed = false;
  for (const Row& row : plan_sweep(everything).rows) {
    register_benchmark(row, [&, row] {
      Measurement measurement = meter.measure(row);
      any_failed |= measurement.check.has_failed();
      return measurement;
    });
  }
  // The library's own main would return 0 for a failure, and for a filter that matches nothing.
  if (benchmark::RunSpecifiedBenchmarks() == 0) return 2;
  return any_failed ? 1 : 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench: %s\n", error.what());
  return 4;
}
