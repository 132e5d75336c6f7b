// Verifies one point, and then times it.
#pragma once

#include "bench/harness/roofline.hpp"
#include "bench/harness/sampler.hpp"
#include "bench/harness/verify.hpp"

namespace kassay {

/// One variant, on one input, with one set of tuning values.
struct Row {
  const CatalogEntry* kernel;
  const Variant* variant;
  /// The input is generated for the point, unless there is a file.
  Point point;
  std::filesystem::path file;
  /// On the cpu back end, with "threads".
  Point tuning;

  std::string input() const;
  int threads() const;
  /// kernel/backend/variant/axis:value...
  std::string name() const;
  Case load(std::uint64_t seed) const;
};

struct MeterSettings {
  /// In the order in which they are measured. The last is the row's main figure.
  std::vector<Cache> caches{Cache::cold, Cache::warm};
  /// The most for one point and one state of the cache, over all rounds.
  double seconds_per_point = 0.2;
  /// Each has arrays of its own, so their spread shows what one round's cannot.
  int rounds = 3;
  std::filesystem::path failure_folder = "kassay-failures";
  /// More, for a point that has had too few samples at full speed.
  int spare_rounds = 3;

  int most_rounds() const { return rounds + spare_rounds; }
};

struct Measurement {
  Row row;
  Check check;
  Cost cost;
  /// The size of all the arrays.
  double bytes;
  Limit limit;
  /// Empty unless the check passed.
  std::map<Cache, std::vector<Samples>> rounds;

  bool is_timed() const { return !rounds.empty(); }
  /// With a warm cache, if that was measured.
  Cache main_cache() const { return rounds.rbegin()->first; }
  Estimate time(Cache cache) const;
  Estimate time() const { return time(main_cache()); }
  /// The limit over the time. A cold time is used if there is one, since caches beat the memory.
  double share_of_limit() const {
    return limit.seconds() / time(rounds.begin()->first).time.median;
  }
};

class Meter {
 public:
  Meter(MeterSettings settings, std::uint64_t seed) : settings_(std::move(settings)), seed_(seed) {}

  /// Checks a row before and after its first round.
  Measurement start(const Row& row);
  /// Adds a round, if the row passed and needs one.
  void repeat(Measurement& measurement);
  /// All the rounds, one after another.
  Measurement measure(const Row& row);

 private:
  void load(const Row& row);
  void sample(Trial& trial, Measurement& measurement) const;

  MeterSettings settings_;
  std::uint64_t seed_;
  std::vector<const Variant*> failed_;
  // Neighbouring rows share a case, and its reference result.
  std::optional<Row> loaded_;
  Case problem_{};
  std::optional<Judge> judge_;
};

}  // namespace kassay
