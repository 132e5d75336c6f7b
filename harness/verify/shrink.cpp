#include "harness/verify/shrink.hpp"

#include <algorithm>
#include <utility>

namespace kassay {
namespace {

/// Processor time, so that a busy machine shrinks as far as an idle one.
constexpr double budget_seconds = 10;

/// Tries the listed values, and then, if any value will do, bisects below the least that fails.
template <class Fails>
void lower(Value& value, std::vector<Value> listed, bool takes_any_value, const Fails& fails) {
  if (!std::holds_alternative<Index>(value)) return;
  std::ranges::sort(listed);
  Index failing = std::get<Index>(value), passing = failing;
  const auto attempt = [&](Index candidate) {
    value = candidate;
    const bool still_fails = fails();
    value = still_fails ? candidate : failing;
    return still_fails;
  };
  for (const Value& candidate : listed) {
    const Index size = std::get<Index>(candidate);
    if (size >= 0 && size < failing) {
      (attempt(size) ? failing : passing) = size;
    }
  }
  while (takes_any_value && failing - passing > 1) {
    const Index middle = passing + (failing - passing) / 2;
    if (attempt(middle)) {
      failing = middle;
    } else {
      passing = middle;
    }
  }
}

}  // namespace

Row shrink(Row start, const Symptom& symptom, const Selection& selection, Checker& checker) {
  double seconds = 0;
  const auto fails = [&] {
    if (seconds > budget_seconds) return false;
    const Check check = checker.probe(start, Calls::several);
    // One attempt that costs a process is enough.
    seconds += check.symptom.is_fatal ? HUGE_VAL : check.processor_seconds;
    return check.has_failed() && check.symptom == symptom;
  };
  const std::vector<Axis> tuning_axes = selection.tuning_axes(*start.variant);
  // A smaller block can let a size go lower, and one size another.
  for (std::pair<Point, Config> before; before != std::pair(start.point, start.config);) {
    before = {start.point, start.config};
    for (auto& [name, value] : start.config.tuning) {
      lower(value, std::ranges::find(tuning_axes, name, &Axis::name)->checked, false, fails);
    }
    if (const int threads = start.threads(); threads > 1 && selection.pinned_threads().empty()) {
      start.config.threads = 1;
      if (!fails()) start.config.threads = threads;
    }
    for (std::size_t i = 0; i < start.point.size(); ++i) {
      const Axis& axis = start.kernel->axes[i];
      lower(start.point[i].value, selection.values_of(axis, axis.checked),
            !selection.pins.contains(axis.name), fails);
    }
  }
  return start;
}

}  // namespace kassay
