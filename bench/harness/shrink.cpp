#include "bench/harness/shrink.hpp"

#include <algorithm>
#include <ctime>

#include "bench/harness/errors.hpp"
#include "bench/harness/verify.hpp"

namespace kassay {
namespace {

/// Processor time, so that a busy machine shrinks as far as an idle one.
constexpr std::clock_t budget = 10 * CLOCKS_PER_SEC;

/// The kind of finding and its kernel, or the output that is wrong.
std::string symptom_of(const std::string& message) {
  return message.substr(0, message.find_first_of(",[\n"));
}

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

PlannedCheck shrink(const CatalogEntry& kernel, const Variant& variant, PlannedCheck start,
                    const std::string& failure, const Selection& selection) {
  const std::clock_t deadline = std::clock() + budget;
  const auto fails = [&] {
    if (std::clock() > deadline) return false;
    try {
      const Case problem = generate_case(kernel, start.point, selection.seed);
      Judge judge(problem, selection.seed);
      const Check check = check_twice(judge, variant, start.tuning);
      return check.outcome == Outcome::failed && symptom_of(check.message) == symptom_of(failure);
    } catch (const InputError&) {
      return false;
    }
  };
  const std::vector<Axis> tuning_axes = selection.tuning_axes(variant);
  // A smaller block can let a size go lower, and one size another.
  for (PlannedCheck before; before != start;) {
    before = start;
    for (auto& [name, value] : start.tuning) {
      lower(value, std::ranges::find(tuning_axes, name, &Axis::name)->checked, false, fails);
    }
    for (std::size_t i = 0; i < kernel.axes.size(); ++i) {
      const Axis& axis = kernel.axes[i];
      lower(start.point[i].value, selection.values_of(axis, axis.checked),
            !selection.pins.contains(axis.name), fails);
    }
  }
  return start;
}

}  // namespace kassay
