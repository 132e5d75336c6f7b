#include "bench/timing/meter.hpp"

#include <fmt/format.h>

#include <list>
#include <nlohmann/json.hpp>

#include "harness/core/process/guard.hpp"
#include "harness/core/process/task_result.hpp"

namespace kassay {

// As they pass between workers.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ceilings, read, write, copy, update, flops_per_second,
                                   idle_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Samples, seconds, paces, stop, includes_launch_delay)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cost, flops_per_item, items, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Limit, memory_seconds, arithmetic_seconds)

namespace {

struct Round {
  /// For each state of the cache.
  std::vector<Samples> samples;
  Cost cost;
  double bytes = 0;
  Limit limit{};
  double pace_limit = 0;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Round, samples, cost, bytes, limit, pace_limit)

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
              .limit = limit_of(problem, measurement.ceilings),
              .pace_limit = probe.pace_limit(row.threads())};
  Trial trial(problem, *row.variant, row.config);
  Work work{.run = [&] { trial.run(); }, .arrays = trial.arrays(), .threads = trial.threads()};
  if (trial.works_in_place()) work.restore = [&] { trial.restore_inputs(); };
  if (row.variant->backend == Backend::cpu && round.bytes < 1 << 22) hold_pages(trial);

  const double seconds = settings.seconds_per_point / settings.rounds;
  const auto call = [&](const std::function<void()>& code) {
    guard(suspect_of(*row.kernel, *row.variant), judge.time_limit_of(*row.variant) + 2 * seconds,
          code);
  };
  std::optional<Sampler> sampler;
  call([&] { sampler.emplace(trial.device(), probe, work); });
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

Estimate Measurement::time(Cache cache) const {
  Estimate result = estimate(rounds.at(cache), pace_limit);
  // Handing work to threads costs about this much more in one run than in another.
  constexpr double hand_over_seconds = 3e-6;
  if (row.threads() > 1) result.noise += hand_over_seconds / result.time.median;
  return result;
}

std::map<int, Ceilings> ceilings_in(const std::vector<Measurement>& measurements) {
  std::map<int, Ceilings> ceilings;
  for (const Measurement& measurement : measurements) {
    if (measurement.is_timed()) ceilings.emplace(measurement.row.threads(), measurement.ceilings);
  }
  return ceilings;
}

const Ceilings& Meter::ceilings_for(const Row& row) {
  const std::pair key(row.variant->backend, row.threads());
  if (!ceilings_.contains(key)) {
    ceilings_[key] = result_of_task(fmt::format("limits/{}/{}", name_of(key.first), key.second),
                                    [&] { return measure_ceilings(key.first, key.second); });
  }
  return ceilings_.at(key);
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
  measurement.limit = round.limit;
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
  measurement.ceilings = ceilings_for(row);
  add_round(measurement);
  return measurement;
}

void Meter::repeat(Measurement& measurement) {
  if (!measurement.is_timed()) return;
  const auto done = std::ssize(measurement.rounds.begin()->second);
  if (done < settings_.rounds || measurement.time().is_throttled) add_round(measurement);
}

Measurement Meter::measure(const Row& row) {
  Measurement measurement = start(row);
  for (int round = 1; round < settings_.most_rounds(); ++round) repeat(measurement);
  return measurement;
}

}  // namespace kassay
