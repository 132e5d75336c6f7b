#include "harness/verify/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <sstream>
#include <utility>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace kassay {
namespace {

constexpr Index most_threads = 1024, largest_tuning = 1 << 20, largest_pinned_size = Index{1} << 40;

/// Reads a value of the same kind as the axis's own.
Value parse_value(const Axis& axis, const std::string& text, Index least, Index most) {
  const auto refuse = [&](const std::string& expected) {
    return InputError(fmt::format("{}={} is not valid; expected {}", axis.name, text, expected));
  };
  if (std::holds_alternative<std::string>(axis.checked.front())) {
    std::vector<std::string> names(axis.checked.size());
    std::ranges::transform(axis.checked, names.begin(), [](const Value& v) { return describe(v); });
    if (std::ranges::count(names, text) == 0)
      throw refuse(fmt::format("one of {}", fmt::join(names, ", ")));
    return text;
  }
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_number = error == std::errc() && end == text.data() + text.size();
  if (std::holds_alternative<double>(axis.checked.front())) {
    if (!is_number || !std::isfinite(number)) throw refuse("a finite number");
    return number;
  }
  if (!is_number || number != std::floor(number) || number < least || number > most) {
    throw refuse(fmt::format("an integer from {} to {}", least, most));
  }
  return static_cast<Index>(number);
}

/// Such as the 024 of 1,024, which nobody would write as a value.
bool is_group_of_digits(const std::string& text) {
  return text.size() == 3 && text[0] == '0' &&
         text.find_first_not_of("0123456789") == std::string::npos;
}

Axis threads_axis() {
  // Three threads split work unevenly, and are checked even where there are fewer cores.
  Axis axis{"threads", {1, 3}, {}};
  for (Index threads = 1; threads < default_threads(); threads *= 2)
    axis.timed.emplace_back(threads);
  axis.timed.emplace_back(Index{default_threads()});
  return axis;
}

Value parse_tuning(const Axis& axis, const std::string& text) {
  return parse_value(axis, text, 1, axis.name == "threads" ? most_threads : largest_tuning);
}

}  // namespace

void Selection::pin(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
    throw InputError("--axis " + text + " is not valid; expected NAME=VALUE,VALUE...");
  }
  std::istringstream values(text.substr(equals + 1));
  std::vector<std::string>& pinned = pins[text.substr(0, equals)];
  bool is_first = true;
  for (std::string value; std::getline(values >> std::ws, value, ',');) {
    if (!std::exchange(is_first, false) && is_group_of_digits(value)) {
      throw InputError("--axis " + text +
                       " is ambiguous: commas separate values, so write a number without them");
    }
    if (std::ranges::count(pinned, value) == 0) pinned.push_back(value);
  }
  if (pinned.empty()) throw InputError("--axis " + text + " has no value");
}

void Selection::require_known(const std::vector<const CatalogEntry*>& kernels) const {
  std::vector<std::string> axes{"threads"}, variants;
  const auto add = [](std::vector<std::string>& names, const std::string& name) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  };
  for (const CatalogEntry* kernel : kernels) {
    for (const Variant& candidate : kernel->variants) {
      add(variants, candidate.name);
      for (const Tuning& tuning : candidate.tunings) add(axes, tuning.name);
    }
    // A case file has its own sizes.
    if (!case_paths.empty()) continue;
    for (const Axis& axis : kernel->axes) add(axes, axis.name);
  }
  const auto require_among = [](const char* kind, const std::string& name,
                                const std::vector<std::string>& known) {
    if (std::ranges::count(known, name) > 0) return;
    throw InputError(fmt::format("no selected kernel has the {} '{}'{}; expected one of {}", kind,
                                 name, suggestion(name, known), fmt::join(known, ", ")));
  };
  for (const auto& pinned : pins) require_among("axis", pinned.first, axes);
  if (!variant.empty()) require_among("variant", variant, variants);
}

std::vector<Value> Selection::values_of(const Axis& axis,
                                        const std::vector<Value>& otherwise) const {
  const auto pinned = pins.find(axis.name);
  if (pinned == pins.end()) return otherwise;
  const Index* least = std::get_if<Index>(&*std::ranges::min_element(axis.checked));
  std::vector<Value> values;
  for (const std::string& text : pinned->second) {
    values.push_back(parse_value(axis, text, !least || *least < 0 ? -largest_pinned_size : *least,
                                 largest_pinned_size));
  }
  return values;
}

std::vector<Axis> Selection::tuning_axes(const Variant& tuned) const {
  std::vector<Axis> axes;
  for (const Tuning& tuning : tuned.tunings) {
    const std::vector<Value> values(tuning.values.begin(), tuning.values.end());
    axes.push_back({tuning.name, values, values});
  }
  if (tuned.backend == Backend::cpu) axes.push_back(threads_axis());
  for (Axis& axis : axes) {
    if (!pins.contains(axis.name)) continue;
    std::vector<Value> values;
    for (const std::string& text : pins.at(axis.name)) values.push_back(parse_tuning(axis, text));
    axis.checked = axis.timed = values;
  }
  return axes;
}

std::vector<Point> Selection::tunings_for(const Point& recorded, const Variant& tuned) const {
  std::vector<Axis> axes;
  for (Axis& axis : tuning_axes(tuned)) {
    if (!pins.contains(axis.name)) {
      const auto setting = std::ranges::find(recorded, axis.name, &Setting::name);
      if (setting != recorded.end()) {
        axis.timed = {parse_tuning(axis, describe(setting->value))};
      } else if (axis.name == "threads") {
        axis.timed = {Index{default_threads()}};
      } else {
        continue;
      }
    }
    axes.push_back(axis);
  }
  return timed_points(axes);
}

Point Selection::asked_part(const Point& tuning) const {
  Point asked = tuning;
  std::erase_if(asked, [&](const Setting& setting) {
    return setting.name != "threads" && !pins.contains(setting.name);
  });
  return asked;
}

std::vector<Point> timed_points(const std::vector<Axis>& axes) {
  std::vector<Point> points(1);
  for (const Axis& axis : axes) {
    std::vector<Point> longer;
    for (const Point& point : points) {
      for (const Value& value : axis.timed)
        longer.emplace_back(point).push_back({axis.name, value});
    }
    points = std::move(longer);
  }
  return points;
}

}  // namespace kassay
