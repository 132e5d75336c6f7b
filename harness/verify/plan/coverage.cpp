#include "harness/verify/plan/coverage.hpp"

#include <algorithm>
#include <set>

#include "harness/verify/plan/explorer.hpp"

namespace kassay {
namespace {

/// For each axis, the position of a value among its checked ones.
using Choice = std::vector<std::size_t>;
using Pair = std::array<std::size_t, 4>;

std::vector<Pair> pairs_in(const Choice& choice) {
  std::vector<Pair> pairs;
  for (std::size_t a = 0; a < choice.size(); ++a) {
    for (std::size_t b = a; b < choice.size(); ++b) pairs.push_back({a, choice[a], b, choice[b]});
  }
  return pairs;
}

/// Greedy: for each pair not yet met, the best of a few random choices that have it.
std::vector<Point> cover_pairs(const std::vector<Axis>& axes, std::uint64_t seed) {
  constexpr int candidates = 16;
  std::set<Pair> unmet;
  for (std::size_t a = 0; a < axes.size(); ++a) {
    for (std::size_t b = a; b < axes.size(); ++b) {
      for (std::size_t i = 0; i < axes[a].checked.size(); ++i) {
        for (std::size_t j = 0; j < axes[b].checked.size(); ++j) {
          if (a != b || i == j) unmet.insert({a, i, b, j});
        }
      }
    }
  }
  Generator random({}, seed);
  std::vector<Point> points(axes.empty() ? 1 : 0);
  while (!unmet.empty()) {
    const auto [a, i, b, j] = *unmet.begin();
    std::vector<Choice> choices(candidates);
    for (Choice& choice : choices) {
      for (const Axis& axis : axes) choice.push_back(random.bits() % axis.checked.size());
      choice[a] = i, choice[b] = j;
    }
    const Choice best = std::ranges::max(choices, {}, [&](const Choice& choice) {
      return std::ranges::count_if(pairs_in(choice),
                                   [&](const Pair& p) { return unmet.contains(p); });
    });
    for (const Pair& pair : pairs_in(best)) unmet.erase(pair);
    Point& point = points.emplace_back();
    for (std::size_t k = 0; k < axes.size(); ++k)
      point.push_back({axes[k].name, axes[k].checked[best[k]]});
  }
  return points;
}

/// The points at the edges of one tuning value, with the other axes at their first values.
std::vector<Point> edge_points(const std::vector<Axis>& axes, const Axis& sized, Index block) {
  std::vector<Point> points;
  for (const Index size : {block - 1, block, block + 1, 2 * block + 3}) {
    if (Value(size) < std::ranges::min(sized.checked)) continue;
    Point& point = points.emplace_back();
    for (const Axis& axis : axes) {
      point.push_back({axis.name, axis.name == sized.name ? Value(size) : axis.checked.front()});
    }
  }
  return points;
}

/// Pairs alone may leave a kind of input with hardly any elements.
std::vector<Point> kinds_at_full_size(const std::vector<Axis>& axes) {
  Point full;
  for (const Axis& axis : axes)
    full.push_back({axis.name, largest_size(axis.checked) ? std::ranges::max(axis.checked)
                                                          : axis.checked.front()});
  std::vector<Point> points;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    for (const Value& kind : axes[i].checked) {
      if (std::holds_alternative<std::string>(kind)) points.emplace_back(full)[i].value = kind;
    }
  }
  return points;
}

}  // namespace

std::vector<PlannedCheck> plan_checks(const CatalogEntry& kernel, const Variant& variant,
                                      const Selection& selection) {
  std::vector<Axis> axes = kernel.axes;
  const std::vector<Axis> tuning_axes = selection.tuning_axes(variant);
  for (Axis& axis : axes) axis.checked = selection.values_of(axis, axis.checked);
  const std::vector<Point> points = cover_pairs(axes, selection.seed);
  const std::vector<Config> configs = selection.configs(variant, tuning_axes, checked_threads);

  std::vector<PlannedCheck> checks;
  const auto add = [&](const PlannedCheck& check) {
    if (std::ranges::count(checks, check) == 0) checks.push_back(check);
  };
  // Few points run with every tuning, and many take the tunings in turn.
  constexpr std::size_t affordable = 100;
  if (points.size() * configs.size() <= affordable) {
    for (const Point& point : points) {
      for (const Config& config : configs) add({point, config});
    }
  }
  for (std::size_t i = 0; i < std::max(points.size(), configs.size()); ++i) {
    add({points[i % points.size()], configs[i % configs.size()]});
  }

  // The variant's own defaults, which its callers get, need not be among the values above.
  const auto is_pinned = [&](const Axis& axis) { return selection.pins.contains(axis.name); };
  if (!variant.tunings.empty() && std::ranges::none_of(tuning_axes, is_pinned)) {
    for (std::size_t i = 0; i < points.size(); i += 1 + points.size() / 8)
      add({points[i], {.threads = configs.front().threads}});
  }

  Config defaults = configs.front();
  defaults.tuning = selection.asked_part(defaults.tuning);
  for (const Point& point : kinds_at_full_size(axes)) add({point, defaults});

  for (std::size_t t = 0; t < variant.tunings.size() && !axes.empty(); ++t) {
    const std::string& name = variant.tunings[t].axis;
    const Axis& sized = name.empty() ? axes.front() : *std::ranges::find(axes, name, &Axis::name);
    if (selection.pins.contains(sized.name)) continue;
    for (const Value& value : tuning_axes[t].checked) {
      Config config = configs.back();
      config.tuning[t].value = value;
      for (const Point& point : edge_points(axes, sized, std::get<Index>(value)))
        add({point, config});
    }
  }
  return checks;
}

}  // namespace kassay
