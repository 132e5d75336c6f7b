#include "bench/timing/sampler.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>

#include "harness/support/errors.hpp"

namespace kassay {
namespace {

double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

Probe& probe_of(Backend backend) {
  device_of(backend);
  // Never destroyed, since CUDA may shut down first.
  static std::array<Probe*, all_backends.size()> probes{};
  Probe*& probe = probes.at(static_cast<std::size_t>(backend));
  if (!probe) {
    const auto open = backend == Backend::cuda       ? on_device<cuda::open_gpu_probe>()
                      : backend == Backend::emulated ? emulated<cuda::open_gpu_probe>()
                                                     : open_host_probe;
    probe = open().release();
  }
  return *probe;
}

Summary summarise(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  const auto quantile = [&](double share) {
    const double position = share * static_cast<double>(seconds.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const std::size_t above = std::min(below + 1, seconds.size() - 1);
    return std::lerp(seconds.at(below), seconds.at(above), position - static_cast<double>(below));
  };
  return {quantile(0.5), quantile(0.25), quantile(0.75), quantile(0), std::ssize(seconds)};
}

std::string name_of(Cache cache) { return cache == Cache::cold ? "cold" : "warm"; }

Sampler::Sampler(Device& device, Probe& probe, Work work)
    : device_(device), probe_(probe), work_(std::move(work)) {
  // The host's clock sees work on any stream. It is also often late, so this takes several tries.
  constexpr int attempts = 20;
  constexpr double host_delay = 200e-6;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    if (work_.restore) work_.restore();
    device_.synchronize();
    const double start = wall_seconds();
    device_.mark();
    work_.run();
    device_.mark();
    const double seconds = device_.take_intervals().back();
    if (wall_seconds() - start <= 2 * seconds + host_delay) return;
  }
  throw WrongResult(
      "most of its time is spent outside the context's stream, where it is not timed");
}

std::vector<double> Sampler::time(int runs) {
  if (can_hold_) probe_.hold();
  device_.mark();
  for (int i = 0; i < runs; ++i) work_.run();
  device_.mark();
  probe_.pace(work_.threads);
  device_.mark();
  probe_.release();
  std::vector<double> intervals = device_.take_intervals();
  if (!can_hold_ || !probe_.hold_expired()) return intervals;
  can_hold_ = false;
  return {};
}

Samples Sampler::take(Cache cache, double budget_seconds, std::size_t fewest) {
  constexpr std::size_t fewest_to_judge = 8;
  constexpr double small_spread = 0.01, small_change = 0.1;
  // Short runs go back to back, so that the clock's resolution and cost do not count.
  constexpr double batch_seconds = 50e-6, largest_batch = 64;
  const bool batches = cache == Cache::warm && !work_.restore;
  const double pace_limit = probe_.pace_limit(work_.threads);
  const double deadline = wall_seconds() + budget_seconds;
  Samples samples{.stop = "time limit"};
  std::vector<double> unthrottled;
  int runs = 1;
  double earlier_spread = 0;
  while (samples.seconds.size() < fewest || wall_seconds() < deadline) {
    if (work_.restore) work_.restore();
    if (cache == Cache::cold) probe_.evict(work_.arrays);
    const std::vector<double> intervals = time(runs);
    if (intervals.empty()) continue;
    if (batches && intervals[0] < batch_seconds / 2 && runs < largest_batch &&
        samples.seconds.empty()) {
      runs *= 2;
      continue;
    }
    samples.seconds.push_back(intervals[0] / runs);
    samples.paces.push_back(intervals[1] / (1 - probe_.stolen_share()));
    if (samples.paces.back() > pace_limit) continue;

    unthrottled.push_back(samples.seconds.back());
    const std::size_t count = unthrottled.size();
    if (count < std::max(fewest, fewest_to_judge) || !std::has_single_bit(count)) continue;
    const double spread = summarise(unthrottled).spread();
    const bool is_steady = std::abs(spread - earlier_spread) < small_change * spread;
    if (spread < small_spread || is_steady) {
      samples.stop = spread < small_spread ? "settled" : "steady";
      break;
    }
    earlier_spread = spread;
  }
  samples.includes_launch_delay = !can_hold_;
  return samples;
}

Estimate estimate(const std::vector<Samples>& rounds, double pace_limit) {
  Estimate result{.stop = rounds.front().stop};
  std::vector<double> all_paces;
  for (const Samples& round : rounds) {
    all_paces.insert(all_paces.end(), round.paces.begin(), round.paces.end());
    if (round.stop == "time limit" || result.stop == "settled") result.stop = round.stop;
    result.includes_launch_delay |= round.includes_launch_delay;
  }
  std::ranges::sort(all_paces);
  result.throttled = all_paces.end() - std::ranges::upper_bound(all_paces, pace_limit);
  const double slowest_kept =
      std::max(pace_limit, all_paces[std::min(fewest_samples, all_paces.size()) - 1]);
  result.is_throttled = slowest_kept > pace_limit;

  std::vector<double> seconds, paces;
  double at_best = HUGE_VAL;
  for (const Samples& round : rounds) {
    const auto earlier = std::ssize(seconds);
    for (std::size_t i = 0; i < round.seconds.size(); ++i) {
      if (round.paces[i] > slowest_kept) continue;
      seconds.push_back(round.seconds[i]);
      paces.push_back(round.paces[i]);
    }
    if (std::ssize(seconds) == earlier) continue;
    at_best =
        std::min(at_best, summarise({seconds.begin() + earlier, seconds.end()}).lower_quartile);
  }
  result.time = summarise(seconds);
  result.pace_seconds = summarise(paces).median;
  result.noise = std::max(0.0, result.time.median / at_best - 1);
  return result;
}

}  // namespace kassay
