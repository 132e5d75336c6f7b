#include "simulation/finite_check.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kassay/pic/exchange.hpp"

namespace kassay::simulation {

FiniteCheck::FiniteCheck(Machine& machine, View<const Complex, 4> fields, Index depth)
    : machine_(machine),
      fields_(fields),
      rows_(machine.allocate<Complex>("sampled rows", depth, fields.extent(0), fields.extent(1), 1,
                                      fields.extent(3))),
      on_host_(rows_.size()) {}

void FiniteCheck::sample() {
  const View<Complex, 4> row = rows_.slice(count_++);
  machine_.run(Pack{fields_, 0, 1, 0, row, row});
}

std::optional<Index> FiniteCheck::steps_since_failure() {
  const View<Complex, 5> taken = rows_.range(0, std::exchange(count_, 0));
  machine_.device().download(on_host_.data(), taken.data(), taken.size() * sizeof(Complex));
  const auto end = on_host_.begin() + taken.size();
  const auto failure = std::find_if(
      on_host_.begin(), end, [](Complex value) { return !std::isfinite(value.re + value.im); });
  if (failure == end) return std::nullopt;
  return (end - failure - 1) / taken.slice(0).size();
}

}  // namespace kassay::simulation
