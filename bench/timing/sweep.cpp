#include "bench/timing/sweep.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "harness/support/progress.hpp"
#include "harness/verify/workload.hpp"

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

/// The powers of two, and all that there are.
std::vector<int> timed_threads() {
  std::vector<int> counts;
  for (int count = 1; count < default_threads(); count *= 2) counts.push_back(count);
  counts.push_back(default_threads());
  return counts;
}

std::vector<Config> sweep_configs(const Variant& variant, const Selection& selection, bool quick) {
  std::vector<Axis> axes = selection.tuning_axes(variant);
  for (Axis& axis : axes) {
    std::vector<Value> usual = axis.timed;
    std::erase_if(usual, [](const Value& value) {
      const auto size = static_cast<std::uint64_t>(std::get<Index>(value));
      return size < 64 || !std::has_single_bit(size);
    });
    if (quick && axis.timed.size() > 6 && !usual.empty()) axis.timed = usual;
  }
  return selection.configs(variant, axes, timed_threads());
}

}  // namespace

SweepPlan plan_sweep(const Selection& selection, bool quick) {
  SweepPlan plan;
  for (const Job& job : jobs_of(selection)) {
    const std::vector<const Variant*> variants = runnable_variants(job, selection, plan.skipped);
    for (const Point& point :
         job.file ? std::vector<Point>(1) : sweep_points(*job.kernel, selection, quick)) {
      for (const Variant* variant : variants) {
        for (const Config& config : sweep_configs(*variant, selection, quick)) {
          plan.rows.push_back({.kernel = job.kernel,
                               .variant = variant,
                               .point = point,
                               .file = job.file,
                               .config = config,
                               .asked_tuning = selection.asked_part(config.tuning)});
        }
      }
    }
  }
  return plan;
}

void keep_tuned(SweepPlan& plan, const TuningTable* table, const Selection& selection) {
  std::map<std::string, double> bytes_by_input;
  std::set<std::string> names;
  std::vector<Row> kept;
  for (Row row : plan.rows) {
    const CatalogEntry& kernel = *row.kernel;
    const auto [bytes, is_new] = bytes_by_input.try_emplace(kernel.name + row.input());
    if (is_new && table) {
      bytes->second = array_bytes(kernel.signature, row.load(selection.seed).arguments().data());
    }
    const Backend backend = row.variant->backend;
    const auto* choice =
        table ? table->find({kernel.name, bytes->second, selection.variant, row.input()},
                            row.threads())
              : nullptr;
    if (choice && !kernel.find(backend, choice->variant)) choice = nullptr;
    if (row.variant != kernel.find(backend, choice ? choice->variant : selection.variant)) continue;

    Point tuning;
    for (const Setting& setting : row.config.tuning) {
      if (selection.pins.contains(setting.name)) {
        tuning.push_back(setting);
      } else if (choice && choice->values.contains(setting.name)) {
        tuning.push_back({setting.name, Index{choice->values.at(setting.name)}});
      }
    }
    row.asked_tuning = row.config.tuning = tuning;
    if (names.insert(row.name()).second) kept.push_back(row);
  }
  plan.rows = kept;
}

Sweep run_sweep(const SweepPlan& plan, const MeterSettings& settings, std::uint64_t seed) {
  Sweep sweep{.checks = plan.skipped};
  Meter meter(settings, seed);
  Progress progress("bench", std::ssize(plan.rows) * settings.rounds);
  until_stopped([&] {
    for (const Row& row : plan.rows) {
      progress.next(row.name());
      sweep.measurements.push_back(meter.start(row));
    }
    for (int round = 1; round < settings.most_rounds(); ++round) {
      for (Measurement& measurement : sweep.measurements) {
        if (round < settings.rounds) progress.next(measurement.row.name());
        meter.repeat(measurement);
      }
    }
  });
  for (const Measurement& measurement : sweep.measurements)
    sweep.checks.push_back(measurement.check);
  return sweep;
}

}  // namespace kassay
