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

Value parse_tuning(const Axis& axis, const std::string& text) {
  return parse_value(axis, text, 1, largest_tuning);
}

/// How --axis and case files name the number of threads.
constexpr auto threads_name = "threads";

int parse_threads(const std::string& text) {
  return static_cast<int>(std::get<Index>(parse_value({threads_name, {1}}, text, 1, most_threads)));
}

void add_name(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

/// What --axis can pin in a selection.
std::vector<std::string> axes_in(const Selection& selection,
                                 const std::vector<const CatalogEntry*>& kernels) {
  std::vector<std::string> names;
  for (const CatalogEntry* kernel : kernels) {
    // A case file has its own sizes.
    if (selection.case_paths.empty()) {
      for (const Axis& axis : kernel->axes) add_name(names, axis.name);
    }
    for (const Variant& variant : kernel->variants) {
      if (!selection.includes(variant)) continue;
      for (const Tuning& tuning : variant.tunings) add_name(names, tuning.name);
    }
  }
  if (std::ranges::count(selection.backends, Backend::cpu) > 0) add_name(names, threads_name);
  return names;
}

void require_among(const std::vector<std::string>& known, const std::string& name,
                   const std::string& lack) {
  if (std::ranges::count(known, name) > 0) return;
  throw InputError(fmt::format("no selected kernel has {}{}{}{}", lack, suggestion(name, known),
                               known.empty() ? "" : "; expected one of ", fmt::join(known, ", ")));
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

bool Selection::includes(const Variant& candidate) const {
  return std::ranges::count(backends, candidate.backend) > 0 &&
         (variant.empty() || candidate.name == variant);
}

void Selection::require_known(const std::vector<const CatalogEntry*>& kernels) const {
  std::vector<std::string> variants;
  for (const CatalogEntry* kernel : kernels) {
    for (const Variant& candidate : kernel->variants) add_name(variants, candidate.name);
  }
  if (!variant.empty()) require_among(variants, variant, "the variant '" + variant + "'");
  const std::string where =
      (variant.empty() ? "" : " in the variant " + variant) +
      (backends.size() == 1 ? " on the " + name_of(backends.front()) + " back end" : "");
  for (const auto& [name, values] : pins)
    require_among(axes_in(*this, kernels), name, fmt::format("the axis '{}'{}", name, where));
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
  for (Axis& axis : axes) {
    if (!pins.contains(axis.name)) continue;
    std::vector<Value> values;
    for (const std::string& text : pins.at(axis.name)) values.push_back(parse_tuning(axis, text));
    axis.checked = axis.timed = values;
  }
  return axes;
}

std::vector<int> Selection::pinned_threads() const {
  std::vector<int> counts;
  if (pins.contains(threads_name))
    std::ranges::transform(pins.at(threads_name), std::back_inserter(counts), parse_threads);
  if (threads && std::ranges::count(counts, *threads) == 0) counts.push_back(*threads);
  return counts;
}

std::vector<Config> Selection::configs(const Variant& tuned, const std::vector<Axis>& tunings,
                                       const std::vector<int>& usual_threads) const {
  std::vector<Config> all;
  for (const Point& tuning : timed_points(tunings)) {
    if (tuned.backend != Backend::cpu) {
      all.push_back({tuning});
      continue;
    }
    const std::vector<int> pinned = pinned_threads();
    for (const int count : pinned.empty() ? usual_threads : pinned)
      all.push_back({.tuning = tuning, .threads = count});
  }
  return all;
}

std::vector<Config> Selection::configs_for(const Point& recorded, const Variant& tuned) const {
  std::vector<Axis> axes;
  for (Axis& axis : tuning_axes(tuned)) {
    if (!pins.contains(axis.name)) {
      const auto setting = std::ranges::find(recorded, axis.name, &Setting::name);
      if (setting == recorded.end()) continue;
      axis.timed = {parse_tuning(axis, describe(setting->value))};
    }
    axes.push_back(axis);
  }
  const auto count = std::ranges::find(recorded, threads_name, &Setting::name);
  const bool has_count = tuned.backend == Backend::cpu && count != recorded.end();
  return configs(tuned, axes,
                 {has_count ? parse_threads(describe(count->value)) : default_threads()});
}

Point Selection::asked_part(const Point& tuning) const {
  Point asked = tuning;
  std::erase_if(asked, [&](const Setting& setting) { return !pins.contains(setting.name); });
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
