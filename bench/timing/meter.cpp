#include "bench/timing/meter.hpp"

#include <fmt/format.h>

#include <list>
#include <nlohmann/json.hpp>

#include "harness/core/process/guard.hpp"
#include "harness/core/process/task_result.hpp"

namespace kassay {

// As they pass between workers.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bandwidths, read, write, copy, update)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ceilings, by_size, flops_per_second, idle_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Samples, seconds, paces, stop, includes_launch_delay)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cost, flops_per_item, items, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Demand, in, out, in_out, moved, flops)

namespace {

struct Round {
  /// For each state of the cache.
  std::vector<Samples> samples;
  Cost cost;
  double bytes = 0;
  Demand demand;
  double pace_limit = 0;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Round, samples, cost, bytes, demand, pace_limit)

/// Where its pages lie changes the time of a problem that fits a cache by up to a quarter. Holding
/// the latest trials' arrays gives each round other pages, so that this shows as noise.
void hold_pages(const Trial& trial) {
  constexpr std::size_t most_trials = 32;
  static std::list<Trial> held;
  held.push_back(trial);
  if (held.size() > most_trials) held.pop_front();
}

Round take_round(const Measurement& measurement, const MeterSettings& settings, Judge& judge) {
  const Row& row = measurement.row;
  const Case& problem = judge.problem();
  Probe& probe = probe_of(row.variant->backend);
  Round round{.cost = problem.cost(),
              .bytes = array_bytes(row.kernel->signature, problem.arguments().data()),
              .demand = demand_of(problem),
              .pace_limit = probe.pace_limit(row.threads())};
  Trial trial(problem, *row.variant, row.config);
  if (row.variant->backend == Backend::cpu && round.bytes < 1 << 22) hold_pages(trial);

  const double seconds = settings.seconds_per_point / settings.rounds;
  const auto call = [&](const std::function<void()>& code) {
    guard(suspect_of(*row.kernel, *row.variant), judge.time_limit_of(*row.variant) + 2 * seconds,
          code);
  };
  std::optional<Sampler> sampler;
  call([&] { sampler.emplace(trial.device(), probe, work_of(trial)); });
  trial.poison_outputs();
  for (const Cache cache : settings.caches) {
    call([&] {
      round.samples.push_back(
          sampler->take(cache, seconds, (fewest_samples + settings.rounds - 1) / settings.rounds));
    });
  }
  // A kernel can be right only on its first call.
  if (!measurement.is_timed()) judge.require_right(trial);
  return round;
}

}  // namespace

Work work_of(Trial& trial) {
  Work work{.run = [&] { trial.run(); }, .arrays = trial.arrays(), .threads = trial.threads()};
  if (trial.works_in_place()) work.restore = [&] { trial.restore_inputs(); };
  return work;
}

Estimate Measurement::time(Cache cache) const {
  Estimate result = estimate(rounds.at(cache), pace_limit);
  // Handing work to threads costs about this much more in one run than in another.
  constexpr double hand_over_seconds = 3e-6;
  if (row.threads() > 1) result.noise += hand_over_seconds / result.time.median;
  return result;
}

std::optional<double> Measurement::share_of_limit() const {
  if (!rounds.contains(Cache::cold) || !device_limits->is_known(demand, row.threads()))
    return std::nullopt;
  return limit().seconds() / time(Cache::cold).time.median;
}

std::map<int, Ceilings> ceilings_in(const std::vector<Measurement>& measurements) {
  std::map<int, Ceilings> ceilings;
  for (const Measurement& measurement : measurements) {
    const int threads = measurement.row.threads();
    if (measurement.is_timed())
      ceilings.try_emplace(threads, measurement.device_limits->on(threads));
  }
  return ceilings;
}

std::shared_ptr<DeviceLimits> Meter::limits_of(Backend backend) {
  const auto measure = [backend](int threads, const std::vector<std::size_t>& sizes) {
    return result_of_task(fmt::format("limits/{}/{}", name_of(backend), threads), [&] {
      return measure_ceilings(device_of(backend), probe_of(backend), threads, sizes);
    });
  };
  if (!limits_.contains(backend)) limits_[backend] = std::make_shared<DeviceLimits>(measure);
  return limits_.at(backend);
}

void Meter::review_limits(const Measurement& measurement) {
  if (!measurement.rounds.contains(Cache::cold)) return;
  const Samples& latest = measurement.rounds.at(Cache::cold).back();
  limits_of(measurement.row.variant->backend)
      ->review({.demand = measurement.demand,
                .threads = measurement.row.threads(),
                .seconds = measurement.time(Cache::cold).time.median,
                .was_calm = std::ranges::min(latest.paces) <= measurement.pace_limit});
}

void Meter::add_round(Measurement& measurement) try {
  const Row& row = measurement.row;
  const Round round = result_of_task("time " + row.name(), [&] {
    return take_round(measurement, settings_, checker_.judge_of(row));
  });
  for (std::size_t i = 0; i < round.samples.size(); ++i)
    measurement.rounds[settings_.caches[i]].push_back(round.samples[i]);
  measurement.cost = round.cost;
  measurement.bytes = round.bytes;
  measurement.demand = round.demand;
  measurement.pace_limit = round.pace_limit;
} catch (const Failure& failure) {
  measurement.rounds.clear();
  measurement.check.fail({failure.symptom, std::string("on a repeated call, ") + failure.what()});
  checker_.count_failure(*measurement.row.variant, failure.symptom);
  record_first_failure(measurement);
}

void Meter::record_first_failure(Measurement& measurement) {
  if (failed_.insert(measurement.row.variant).second)
    checker_.record_failure(measurement.check, measurement.row);
}

Measurement Meter::start(const Row& row) {
  Measurement measurement{.row = row, .check = checker_.check(row, Calls::one)};
  if (measurement.check.has_failed()) record_first_failure(measurement);
  if (!measurement.check.is_right()) return measurement;
  const std::shared_ptr<DeviceLimits> limits = limits_of(row.variant->backend);
  limits->prepare(row.threads());
  measurement.device_limits = limits;
  add_round(measurement);
  review_limits(measurement);
  return measurement;
}

void Meter::repeat(Measurement& measurement) {
  if (!measurement.is_timed()) return;
  const auto done = std::ssize(measurement.rounds.begin()->second);
  if (done >= settings_.rounds && !measurement.time().is_throttled) return;
  add_round(measurement);
  review_limits(measurement);
}

Measurement Meter::measure(const Row& row) {
  Measurement measurement = start(row);
  for (int round = 1; round < settings_.most_rounds(); ++round) repeat(measurement);
  return measurement;
}

}  // namespace kassay
