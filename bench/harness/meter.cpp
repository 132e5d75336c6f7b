#include "bench/harness/meter.hpp"

#include <algorithm>
#include <list>

#include "bench/harness/case_file.hpp"
#include "bench/harness/errors.hpp"

namespace kassay {
namespace {

/// Where its pages lie changes the time of a problem that fits a cache by up to a quarter. Holding
/// the latest trials' arrays gives each round other pages, so that this shows as noise.
void hold_pages(const Trial& trial) {
  constexpr std::size_t most_trials = 32;
  static std::list<Trial> held;
  held.push_back(trial);
  if (held.size() > most_trials) held.pop_front();
}

}  // namespace

std::string Row::input() const { return file.empty() ? describe(point) : case_label(file); }

int Row::threads() const {
  const auto threads = std::ranges::find(tuning, "threads", &Setting::name);
  return threads == tuning.end() ? 1 : static_cast<int>(std::get<Index>(threads->value));
}

std::string Row::name() const {
  return Check{kernel->name, variant->backend, variant->name, check_label(input(), tuning)}.name();
}

Case Row::load(std::uint64_t seed) const {
  return file.empty() ? generate_case(*kernel, point, seed) : read_case(file);
}

Estimate Measurement::time(Cache cache) const {
  Estimate result = estimate(rounds.at(cache), probe_of(check.backend).pace_limit(row.threads()));
  // Handing work to threads costs about this much more in one run than in another.
  constexpr double hand_over_seconds = 3e-6;
  if (row.threads() > 1) result.noise += hand_over_seconds / result.time.median;
  return result;
}

void Meter::load(const Row& row) {
  if (loaded_ && loaded_->kernel == row.kernel && loaded_->point == row.point &&
      loaded_->file == row.file) {
    return;
  }
  judge_.reset();
  problem_ = {};
  problem_ = row.load(seed_);
  loaded_ = row;
}

void Meter::sample(Trial& trial, Measurement& measurement) const {
  Work work{.run = [&] { trial.run(); }, .arrays = trial.arrays(), .threads = trial.threads()};
  if (trial.works_in_place()) work.restore = [&] { trial.restore_inputs(); };
  if (trial.backend() == Backend::cpu && measurement.bytes < 1 << 22) hold_pages(trial);
  Sampler sampler(trial.device(), probe_of(trial.backend()), work);
  for (const Cache cache : settings_.caches) {
    measurement.rounds[cache].push_back(
        sampler.take(cache, settings_.seconds_per_point / settings_.rounds,
                     (fewest_samples + settings_.rounds - 1) / settings_.rounds));
  }
}

Measurement Meter::start(const Row& row) {
  const Ceilings& ceilings = ceilings_of(row.variant->backend, row.threads());
  load(row);
  if (!judge_) judge_.emplace(problem_, seed_);
  Measurement measurement{.row = row,
                          .cost = problem_.cost(),
                          .bytes = array_bytes(row.kernel->signature, problem_.arguments().data()),
                          .limit = limit_of(problem_, ceilings)};
  measurement.check = judge_->check(*row.variant, row.tuning, [&](Trial& trial) {
    trial.poison_outputs();
    sample(trial, measurement);
    // A kernel can be right only on its first call.
    if (const auto fault = judge_->fault_in(trial))
      throw WrongResult("on a repeated call, " + *fault);
  });
  if (measurement.check.outcome != Outcome::passed) measurement.rounds.clear();
  if (measurement.check.outcome == Outcome::failed &&
      std::ranges::count(failed_, row.variant) == 0) {
    failed_.push_back(row.variant);
    record_failure(measurement.check, problem_, row.tuning, seed_, settings_.failure_folder);
  }
  return measurement;
}

void Meter::repeat(Measurement& measurement) {
  if (!measurement.is_timed()) return;
  const auto done = std::ssize(measurement.rounds.begin()->second);
  if (done >= settings_.rounds && !measurement.time().is_throttled) return;
  load(measurement.row);
  Trial trial(problem_, *measurement.row.variant, measurement.row.tuning);
  sample(trial, measurement);
}

Measurement Meter::measure(const Row& row) {
  Measurement measurement = start(row);
  for (int round = 1; round < settings_.most_rounds(); ++round) repeat(measurement);
  return measurement;
}

}  // namespace kassay
