#include "bench/timing/roofline.hpp"

#include <algorithm>

namespace kassay {
namespace {

Bandwidths better_of(const Bandwidths& a, const Bandwidths& b) {
  return {.read = std::max(a.read, b.read),
          .write = std::max(a.write, b.write),
          .copy = std::max(a.copy, b.copy),
          .update = std::max(a.update, b.update)};
}

/// The time that the probe's loops would take over the same mix of traffic. Nothing says which part
/// of its arrays a problem needs, so it is taken to be the part that moves fastest.
double seconds_to_move(const Demand& demand, const Bandwidths& rates) {
  const double copied = std::min(demand.in, demand.out);
  std::array<std::pair<double, double>, 4> traffic{{{rates.read, demand.in - copied},
                                                    {rates.write, demand.out - copied},
                                                    {rates.copy, 2 * copied},
                                                    {rates.update, 2 * demand.in_out}}};
  std::ranges::sort(traffic, std::greater());
  double seconds = 0, left = demand.moved;
  for (const auto& [rate, bytes] : traffic) {
    seconds += std::min(bytes, left) / rate;
    left -= std::min(bytes, left);
  }
  return seconds + left / traffic.front().first;
}

}  // namespace

std::vector<std::size_t> Ceilings::sizes_around(double bytes) const {
  const auto above = by_size.upper_bound(static_cast<std::size_t>(bytes));
  std::vector<std::size_t> sizes;
  if (above != by_size.begin()) sizes.push_back(std::prev(above)->first);
  if (above != by_size.end()) sizes.push_back(above->first);
  return sizes;
}

void Ceilings::raise_to(const Ceilings& other) {
  for (const auto& [size, rates] : other.by_size) by_size[size] = better_of(by_size[size], rates);
  flops_per_second = std::max(flops_per_second, other.flops_per_second);
  idle_seconds = std::min(idle_seconds, other.idle_seconds);
}

double Demand::footprint() const {
  return (in + out + in_out) * std::min(1.0, moved / std::max(in + out + 2 * in_out, 1.0));
}

Demand demand_of(const Case& problem) {
  std::map<Role, double> bytes;
  bool has_doubles = false;
  for (const Parameter& parameter : problem.kernel->signature.parameters) {
    if (!parameter.is_view) continue;
    const Arrays& arrays = parameter.role == Role::out ? problem.outputs : problem.inputs;
    bytes[parameter.role] += static_cast<double>(arrays.at(parameter.name).bytes());
    has_doubles |=
        parameter.type == ElementType::float64 || parameter.type == ElementType::complex128;
  }
  const Cost cost = problem.cost();
  return {.in = bytes[Role::in],
          .out = bytes[Role::out],
          .in_out = bytes[Role::in_out],
          .moved = static_cast<double>(cost.bytes),
          .flops = has_doubles ? cost.flops_per_item * cost.items : 0};
}

Limit limit_of(const Demand& demand, const Ceilings& ceilings) {
  // The smaller size has more help from the cache, and the larger loses less to starting up.
  Bandwidths rates{};
  for (const std::size_t size : ceilings.sizes_around(demand.footprint()))
    rates = better_of(rates, ceilings.by_size.at(size));
  return {.memory_seconds = seconds_to_move(demand, rates),
          .arithmetic_seconds = demand.flops / ceilings.flops_per_second};
}

}  // namespace kassay
