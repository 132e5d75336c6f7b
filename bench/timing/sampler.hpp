// The one way in which work on a device is timed. docs/timing.md gives the reasons.
#pragma once

#include <functional>
#include <string>

#include "harness/core/backend.hpp"
#include "kassay/view.hpp"
#include "kernels/runtime/probe.hpp"

namespace kassay {

/// The process's probe of a back end's device.
Probe& probe_of(Backend backend);

/// Seconds.
struct Summary {
  double median, lower_quartile, upper_quartile, fastest;
  Index count;

  /// The distance between the quartiles, as a share of the median.
  double spread() const { return median > 0 ? (upper_quartile - lower_quartile) / median : 0; }
};

Summary summarise(std::vector<double> seconds);

enum class Cache { cold, warm };

std::string name_of(Cache cache);

struct Work {
  std::function<void()> run;
  /// Undoes a run. Empty if runs can follow one another as they are.
  std::function<void()> restore;
  std::vector<std::span<std::byte>> arrays;
  int threads = 1;
};

/// One unbroken series.
struct Samples {
  std::vector<double> seconds;
  /// The time of the probe's fixed work after each, stretched by what other programs took.
  std::vector<double> paces;
  /// Why it ended: "settled", "steady" or "time limit".
  std::string stop;
  /// Whether the work waits for the device, so that the host's delays are in its time.
  bool includes_launch_delay = false;
};

class Sampler {
 public:
  /// Runs the work once, to warm up. Throws WrongResult if it escapes the device's clock.
  Sampler(Device& device, Probe& probe, Work work);

  /// Samples until the spread is small or has stopped changing, or until `budget_seconds` of wall
  /// time have passed, restoring and evicting included. It takes `fewest` whatever they cost.
  Samples take(Cache cache, double budget_seconds, std::size_t fewest);

 private:
  /// Gives the seconds of the runs together, and those of the probe's pace.
  std::vector<double> time(int runs);

  Device& device_;
  Probe& probe_;
  Work work_;
  bool can_hold_ = true;
};

inline constexpr std::size_t fewest_samples = 5;

/// What several series of the same work say together.
struct Estimate {
  /// Of the samples that were not throttled, or else of the `fewest_samples` that were least so.
  Summary time;
  /// By what share the median exceeds the lowest of the series' lower quartiles. Disturbances only
  /// add time, so this is how much of the median they may be.
  double noise;
  double pace_seconds;
  /// The samples whose pace was beyond the limit, and whether any of those had to be kept.
  Index throttled;
  bool is_throttled;
  std::string stop;
  bool includes_launch_delay;
};

Estimate estimate(const std::vector<Samples>& rounds, double pace_limit);

}  // namespace kassay
