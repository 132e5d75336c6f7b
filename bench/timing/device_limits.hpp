// Measures what a device can do, and goes on measuring it while kernels are timed.
#pragma once

#include "bench/timing/roofline.hpp"
#include "bench/timing/sampler.hpp"

namespace kassay {

/// Times each of the probe's loops as a kernel is timed, and keeps the fastest. With no sizes, it
/// takes several from 4 MiB to well beyond the cache.
Ceilings measure_ceilings(Device& device, Probe& probe, int threads,
                          std::vector<std::size_t> sizes);

/// A round in which a kernel was timed with a cold cache.
struct ColdRound {
  Demand demand;
  int threads;
  /// The kernel's time, from this round and those before it.
  double seconds;
  /// Whether the round had a sample that was not throttled.
  bool was_calm;
};

class DeviceLimits {
 public:
  using Measure = std::function<Ceilings(int threads, const std::vector<std::size_t>& sizes)>;

  explicit DeviceLimits(Measure measure) : measure_(std::move(measure)) {}

  /// Measures every size, the first time that it is asked for so many threads.
  void prepare(int threads);
  /// The limits so far may be from a slow moment. This measures them again now and then, and at
  /// once if the round shows that the device is faster than they say.
  void review(const ColdRound& round);

  const Ceilings& on(int threads) const { return ceilings_.at(threads); }
  /// A kernel is free to use just one of its threads.
  Limit limit(const Demand& demand, int threads) const;
  /// False if the threads have only been seen to do much less together than one does alone, which
  /// means that other programs had the cores.
  bool is_known(const Demand& demand, int threads) const;

 private:
  Measure measure_;
  std::map<int, Ceilings> ceilings_;
  /// Since the last measurement.
  std::map<int, int> calm_rounds_;
};

}  // namespace kassay
