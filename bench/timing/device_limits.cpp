#include "bench/timing/device_limits.hpp"

#include <algorithm>

namespace kassay {
namespace {

std::vector<std::size_t> all_sizes(Device& device, Probe& probe) {
  constexpr std::size_t mebibyte = 1 << 20, unit = 2 * mebibyte;
  const std::size_t wanted = std::clamp(8 * probe.cache_bytes(), 256 * mebibyte, 1024 * mebibyte);
  const std::size_t largest = std::min(wanted, device.free_bytes() / 2) / unit * unit;
  std::vector<std::size_t> sizes;
  for (std::size_t size = 4 * mebibyte; 2 * size <= largest; size *= 4) sizes.push_back(size);
  sizes.push_back(largest);
  return sizes;
}

/// Few and short samples suffice, since a run measures again and again.
constexpr double seconds_per_figure = 0.004;

double best_bandwidth(Device& device, Probe& probe, int threads, Traffic traffic,
                      std::span<std::byte> memory) {
  int loop = 0;
  Sampler sampler(device, probe,
                  {.run = [&] { probe.stream(traffic, loop, memory, threads); },
                   .arrays = {memory},
                   .threads = threads});
  const int loops = probe.loops(traffic);
  double seconds = HUGE_VAL;
  for (; loop < loops; ++loop) {
    const Samples samples = sampler.take(Cache::cold, seconds_per_figure / loops, 1);
    seconds = std::min(seconds, std::ranges::min(samples.seconds));
  }
  return (traffic == Traffic::update ? 2.0 : 1.0) * memory.size() / seconds;
}

}  // namespace

Ceilings measure_ceilings(Device& device, Probe& probe, int threads,
                          std::vector<std::size_t> sizes) {
  if (sizes.empty()) sizes = all_sizes(device, probe);
  const std::size_t largest = std::ranges::max(sizes);
  const Device::Memory memory = device.allocate(largest);
  device.fill(memory.get(), 0x3F, largest);

  Ceilings ceilings;
  // Writing is last, since it leaves zeros, which can move faster.
  for (const auto& [traffic, figure] : {std::pair{Traffic::read, &Bandwidths::read},
                                        {Traffic::copy, &Bandwidths::copy},
                                        {Traffic::update, &Bandwidths::update},
                                        {Traffic::write, &Bandwidths::write}}) {
    for (const std::size_t size : sizes) {
      ceilings.by_size[size].*figure =
          best_bandwidth(device, probe, threads, traffic, {memory.get(), size});
    }
  }
  const auto best_time = [&](const std::function<void()>& run) {
    Sampler sampler(device, probe, {.run = run, .threads = threads});
    return std::ranges::min(sampler.take(Cache::warm, seconds_per_figure, 3).seconds);
  };
  double flops = 0;
  const double compute_seconds = best_time([&] { flops = probe.compute(threads); });
  ceilings.flops_per_second = flops / compute_seconds;
  ceilings.idle_seconds = best_time([&] { probe.idle(threads); });
  return ceilings;
}

void DeviceLimits::prepare(int threads) {
  for (const int count : {1, threads}) {
    if (!ceilings_.contains(count)) ceilings_.emplace(count, measure_(count, {}));
  }
}

void DeviceLimits::review(const ColdRound& round) {
  constexpr int period = 32;
  const auto& [demand, threads, seconds, was_calm] = round;
  int& calm_rounds = calm_rounds_[threads];
  calm_rounds += was_calm;
  // While other programs still have the cores, measuring is slow and finds nothing new.
  const bool is_wanting =
      is_known(demand, threads) ? seconds < limit(demand, threads).seconds() : was_calm;
  if (!is_wanting && calm_rounds < period) return;
  calm_rounds = 0;
  Ceilings& ceilings = ceilings_.at(threads);
  ceilings.raise_to(measure_(threads, ceilings.sizes_around(demand.footprint())));
}

Limit DeviceLimits::limit(const Demand& demand, int threads) const {
  const Limit together = limit_of(demand, on(threads)), alone = limit_of(demand, on(1));
  return {.memory_seconds = std::min(together.memory_seconds, alone.memory_seconds),
          .arithmetic_seconds = std::min(together.arithmetic_seconds, alone.arithmetic_seconds)};
}

bool DeviceLimits::is_known(const Demand& demand, int threads) const {
  constexpr double least_share = 0.75;
  return least_share * limit_of(demand, on(threads)).seconds() <= limit_of(demand, on(1)).seconds();
}

}  // namespace kassay
