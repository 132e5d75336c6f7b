#include "bench/timing/counting.hpp"

#include <nlohmann/json.hpp>

#include "harness/support/progress.hpp"
#include "harness/verify/results.hpp"
#include "harness/verify/undefined.hpp"
#include "harness/verify/workload.hpp"

namespace kassay {
namespace {

std::vector<Point> counted_points(const CatalogEntry& kernel, const Selection& selection) {
  std::vector<Axis> axes = kernel.axes;
  for (Axis& axis : axes) axis.timed = selection.values_of(axis, {axis.timed.front()});
  return timed_points(axes);
}

std::vector<Row> counted_rows(const Selection& selection, std::vector<Check>& skipped) {
  std::vector<Row> rows;
  for (const Job& job : jobs_of(selection)) {
    const std::vector<const Variant*> variants = runnable_variants(job, selection, skipped);
    if (variants.empty()) continue;
    const Variant* const variant = variants.front();
    for (const Point& point :
         job.file ? std::vector<Point>(1) : counted_points(*job.kernel, selection)) {
      for (const Config& config :
           selection.configs_for(job.file ? job.file->tuning : Point(), *variant)) {
        rows.push_back({.kernel = job.kernel,
                        .variant = variant,
                        .point = point,
                        .file = job.file,
                        .config = config});
      }
    }
  }
  return rows;
}

/// Throws Failure unless the call is right.
emulator::CountsByKernel count_call(const Row& row, Checker& checker) {
  const std::string text = run_task("count " + row.name(), [&]() -> Json {
    struct Counting {
      ~Counting() { emulator::stop_counting(); }
    } until_done;
    excusing_harmless_findings(row.kernel->signature, [&] {
      emulator::start_counting();
      checker.judge_of(row).require_right_call(*row.variant, row.config,
                                               std::make_shared<Context>());
    });
    return emulator::counts_to_json(emulator::stop_counting());
  });
  return emulator::counts_from_json(text);
}

}  // namespace

CountedRun count_kernels(const Selection& selection, const FailureRecords& failures) {
  CountedRun run;
  const std::vector<Row> rows = counted_rows(selection, run.checks);
  Checker checker(selection.seed, failures);
  Progress progress("count", std::ssize(rows));
  until_stopped([&] {
    for (const Row& row : rows) {
      progress.next(row.kernel->name);
      Check check = row.unchecked();
      try {
        for (auto& [name, kernel] : count_call(row, checker)) {
          kernel.inputs = {row.kernel->name + "/" + row.input()};
          run.kernels[name] += kernel;
        }
      } catch (const Failure& failure) {
        checker.record_failure(check.fail(failure), row);
      }
      run.checks.push_back(check);
    }
  });
  return run;
}

Json counts_json(const CountedRun& run, std::uint64_t seed, bool is_partial) {
  Json json = checks_json(run.checks, seed, is_partial);
  json["kernels"] = Json::parse(emulator::counts_to_json(run.kernels));
  return json;
}

}  // namespace kassay
