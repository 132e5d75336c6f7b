// Verifies one point, and then times it.
#pragma once

#include "bench/timing/device_limits.hpp"
#include "harness/verify/checker.hpp"

namespace kassay {

Work work_of(Trial& trial);

struct MeterSettings {
  /// In the order in which they are measured. The last is the row's main figure.
  std::vector<Cache> caches{Cache::cold, Cache::warm};
  /// The most for one point and one state of the cache, over all rounds.
  double seconds_per_point = 0.2;
  /// Each has arrays of its own, so their spread shows what one round's cannot.
  int rounds = 3;
  FailureRecords failures;
  /// More, for a point that has had too few samples at full speed.
  int spare_rounds = 3;

  int most_rounds() const { return rounds + spare_rounds; }
};

struct Measurement {
  Row row;
  Check check;
  /// Empty unless the check passed. The members after it are known only with a round.
  std::map<Cache, std::vector<Samples>> rounds;
  Cost cost;
  /// The size of all the arrays.
  double bytes = 0;
  Demand demand;
  /// Shared by all of a run's rows, so that each is set against the best of the whole run.
  std::shared_ptr<const DeviceLimits> device_limits;
  double pace_limit = 0;

  bool is_timed() const { return !rounds.empty(); }
  /// With a warm cache, if that was measured.
  Cache main_cache() const { return rounds.rbegin()->first; }
  Estimate time(Cache cache) const;
  Estimate time() const { return time(main_cache()); }
  Limit limit() const { return device_limits->limit(demand, row.threads()); }
  /// The limit over the cold time. A warm time has none, since caches beat the memory.
  std::optional<double> share_of_limit() const;
};

/// The limits of the device, for each number of threads with which a row was timed.
std::map<int, Ceilings> ceilings_in(const std::vector<Measurement>& measurements);

class Meter {
 public:
  Meter(MeterSettings settings, std::uint64_t seed)
      : settings_(std::move(settings)), checker_(seed, settings_.failures) {}

  /// Checks a row before and after its first round.
  Measurement start(const Row& row);
  /// Adds a round, if the row has passed so far and needs one.
  void repeat(Measurement& measurement);
  /// All the rounds, one after another.
  Measurement measure(const Row& row);

 private:
  std::shared_ptr<DeviceLimits> limits_of(Backend backend);
  void add_round(Measurement& measurement);
  void review_limits(const Measurement& measurement);
  void record_first_failure(Measurement& measurement);

  MeterSettings settings_;
  Checker checker_;
  std::set<const Variant*> failed_;
  std::map<Backend, std::shared_ptr<DeviceLimits>> limits_;
};

}  // namespace kassay
