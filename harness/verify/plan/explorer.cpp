#include "harness/verify/plan/explorer.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace kassay {

std::optional<Index> largest_size(const std::vector<Value>& values) {
  const Index* const largest = std::get_if<Index>(&*std::ranges::max_element(values));
  return largest != nullptr && *largest >= 32 ? std::optional(*largest) : std::nullopt;
}

bool is_size(const Axis& axis) { return largest_size(axis.timed) || largest_size(axis.checked); }

Index size_like(const Axis& axis, Index wanted) {
  std::set<Index> sizes;
  for (const auto* values : {&axis.checked, &axis.timed}) {
    for (const Value& value : *values) sizes.insert(std::get<Index>(value));
  }
  sizes.erase(0);
  const auto is_power = [](Index size) {
    return std::has_single_bit(static_cast<std::uint64_t>(size));
  };
  if (*sizes.begin() > 2 && std::ranges::all_of(sizes, is_power))
    return static_cast<Index>(
        std::bit_ceil(static_cast<std::uint64_t>(std::max(wanted, *sizes.begin()))));
  const Index step = std::accumulate(sizes.begin(), sizes.end(), Index{0}, std::gcd<Index, Index>);
  return std::max((wanted + step - 1) / step * step, *sizes.begin());
}

Check& skip_if_refused(Check& check) {
  const Symptom& symptom = check.symptom;
  const bool is_refusal = symptom.finding
                              ? symptom.finding == emulator::Kind::failed_assertion
                              : symptom.cause == Cause::exception || symptom.cause == Cause::stop ||
                                    symptom.cause == Cause::over_limit;
  return check.has_failed() && is_refusal ? check.skip("refused: " + check.message) : check;
}

std::vector<Value> Explorer::values_of(const Axis& axis) const {
  std::vector<Value> values = selection.values_of(axis, axis.checked);
  if (!std::holds_alternative<Index>(values.front())) return values;
  std::ranges::sort(values);
  if (values.back() > Value(0))
    std::erase_if(values, [](const Value& value) { return value < Value(1); });
  return values;
}

Config Explorer::default_config(int threads) const {
  std::vector<Axis> pinned = selection.tuning_axes(variant);
  std::erase_if(pinned, [&](const Axis& tuning) { return !is_pinned(tuning); });
  return selection.configs(variant, pinned, {threads}).front();
}

Row Explorer::thin_row(const Axis* sized, const Value& size, const Config& config) const {
  Row row{.kernel = &kernel, .variant = &variant, .config = config};
  for (const Axis& axis : kernel.axes)
    row.point.push_back({axis.name, &axis == sized ? size : values_of(axis).front()});
  return row;
}

Row Explorer::middle_row(const Config& config) const {
  Row row{.kernel = &kernel, .variant = &variant, .config = config};
  for (const Axis& axis : kernel.axes) {
    const std::vector<Value> values = values_of(axis);
    row.point.push_back({axis.name, values[values.size() / 2]});
  }
  return row;
}

}  // namespace kassay
