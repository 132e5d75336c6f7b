#include "harness/verify/plan/calls.hpp"

#include <algorithm>

namespace kassay {

std::optional<Check> resized_calls(const Explorer& explorer, const Axis& axis) {
  const std::vector<Value> values = explorer.values_of(axis);
  if (values.size() < 2) return std::nullopt;
  const Row middle = explorer.middle_row(explorer.default_config(checked_threads.back()));
  std::vector<Row> rows;
  for (const Value& value : {values[(values.size() - 1) / 2], values.back(), values.front()})
    std::ranges::find(rows.emplace_back(middle).point, axis.name, &Setting::name)->value = value;
  Check unchecked = middle.unchecked();
  unchecked.label = check_label(axis.name + ":changing", middle.config);
  return explorer.checker.check_in_one_context(unchecked, rows);
}

Check on_own_stream(const Explorer& explorer) {
  Config config = explorer.default_config(1);
  config.has_own_stream = true;
  return explorer.checker.probe(explorer.middle_row(config), Calls::several);
}

}  // namespace kassay
