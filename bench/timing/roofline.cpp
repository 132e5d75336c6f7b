#include "bench/timing/roofline.hpp"

#include <algorithm>

#include "bench/timing/sampler.hpp"

namespace kassay {

Ceilings measure_ceilings(Backend backend, int threads) {
  Device& device = device_of(backend);
  Probe& probe = probe_of(backend);
  constexpr std::size_t mebibyte = 1 << 20;
  const std::size_t wanted = std::clamp(8 * probe.cache_bytes(), 256 * mebibyte, 1024 * mebibyte);
  const std::size_t half = std::min(wanted, device.free_bytes() / 2) / 2 / mebibyte * mebibyte;
  const Device::Memory memory = device.allocate(2 * half);
  device.fill(memory.get(), 0x3F, 2 * half);
  const std::span all(memory.get(), 2 * half);

  const auto best_time = [&](const std::function<void()>& run) {
    return std::ranges::min(Sampler(device, probe, {.run = run, .threads = threads})
                                .take(Cache::warm, 0.05, 5)
                                .seconds);
  };
  double flops = 0;
  const double compute_seconds = best_time([&] { flops = probe.compute(threads); });
  const auto bandwidth = [&](Traffic traffic) {
    const double bytes = (traffic == Traffic::update ? 2.0 : 1.0) * all.size();
    return bytes / best_time([&] { probe.stream(traffic, all, threads); });
  };
  // Writing is last, since it leaves zeros, which can move faster.
  const double read = bandwidth(Traffic::read), copy = bandwidth(Traffic::copy);
  const double update = bandwidth(Traffic::update), write = bandwidth(Traffic::write);
  return {
      read, write, copy, update, flops / compute_seconds, best_time([&] { probe.idle(threads); })};
}

Limit limit_of(const Case& problem, const Ceilings& ceilings) {
  std::map<Role, double> bytes;
  bool has_doubles = false;
  for (const Parameter& parameter : problem.kernel->signature.parameters) {
    if (!parameter.is_view) continue;
    const Arrays& arrays = parameter.role == Role::out ? problem.outputs : problem.inputs;
    bytes[parameter.role] += static_cast<double>(arrays.at(parameter.name).bytes());
    has_doubles |=
        parameter.type == ElementType::float64 || parameter.type == ElementType::complex128;
  }
  // The time that the probe's loops would take over the same mix of traffic.
  const double in = bytes[Role::in], out = bytes[Role::out], updated = 2 * bytes[Role::in_out];
  const double copied = std::min(in, out);
  const double seconds = (in - copied) / ceilings.read + (out - copied) / ceilings.write +
                         2 * copied / ceilings.copy + updated / ceilings.update;
  const Cost cost = problem.cost();
  const double flops = has_doubles ? cost.flops_per_item * cost.items : 0;
  return {seconds * cost.bytes / std::max(in + out + updated, 1.0),
          flops / ceilings.flops_per_second};
}

}  // namespace kassay
