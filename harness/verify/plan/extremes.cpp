#include "harness/verify/plan/extremes.hpp"

#include <algorithm>
#include <span>

#include "harness/verify/plan/index_width.hpp"

namespace kassay {

std::vector<Tried> long_axes(const Explorer& explorer, const Config& config) {
  constexpr Index trial_size = 256, long_size = 1 << 17, most_blocks = 65535;
  std::vector<Tried> tried;
  for (const Axis& axis : explorer.kernel.axes) {
    if (explorer.is_pinned(axis) || !is_size(axis)) continue;
    const Row trial_row = explorer.thin_row(&axis, trial_size, config),
              row = explorer.thin_row(&axis, long_size, config);
    Check trial = explorer.checker.probe(trial_row, Calls::one);
    if (!skip_if_refused(trial).is_right()) {
      tried.push_back({trial_row, trial});
      continue;
    }
    if (trial.tallest_grid * (long_size / trial_size) <= most_blocks) continue;
    const Check fits = probe_in_task(row.unchecked(), [&] {
      const auto bytes_at = [&](Index size) {
        return explorer.thin_row(&axis, size, config).load(explorer.checker.seed()).bytes();
      };
      if (bytes_at(2 * trial_size) <= 2.5 * bytes_at(trial_size)) return row.unchecked();
      return row.unchecked().skip("the arrays grow faster than this axis, and would not fit");
    });
    Check check = fits.is_right() ? explorer.checker.probe(row, Calls::one) : fits;
    tried.push_back({row, skip_if_refused(check)});
  }
  return tried;
}

std::vector<Check> unaligned_arrays(const Explorer& explorer) {
  if (!explorer.selection.pins.empty()) return {};
  const Axis* const axis = explorer.kernel.axes.empty() ? nullptr : explorer.kernel.axes.data();
  std::vector<Check> checks;
  for (const Value& size : axis ? axis->checked : std::vector<Value>(1)) {
    Check& check = checks.emplace_back(
        explorer.checker.probe(explorer.thin_row(axis, size, {.is_unaligned = true}), Calls::one));
    if (!check.has_failed()) continue;
    if (check.symptom.finding == emulator::Kind::misaligned_access) {
      check.skip("the variant relies on the alignment that cudaMalloc gives");
    } else if (skip_if_refused(check).has_failed()) {
      return checks;
    }
    return {check};
  }
  return checks;
}

std::optional<Check> index_width(const Explorer& explorer) {
  if (explorer.kernel.axes.empty() || explorer.is_pinned(explorer.kernel.axes.front()))
    return std::nullopt;
  const Axis& axis = explorer.kernel.axes.front();
  if (!std::holds_alternative<Index>(axis.checked.front())) return std::nullopt;
  Check unchecked = explorer.thin_row(&axis, size_beyond_32_bits, {}).unchecked();
  const std::optional<Index> size = largest_size(axis.checked);
  if (!size) return unchecked.skip("the first axis has no size of 32 or more to be stretched");
  return probe_in_task(unchecked, [&] {
    const Case problem = explorer.thin_row(&axis, *size, {}).load(explorer.checker.seed());
    return check_index_width(unchecked, problem, explorer.variant, stretch_of_value(*size));
  });
}

std::vector<Check> index_products(const Explorer& explorer) {
  std::vector<const Axis*> sizes;
  for (const Axis& axis : explorer.kernel.axes) {
    if (is_size(axis) && !explorer.is_pinned(axis)) sizes.push_back(&axis);
  }
  std::vector<Check> checks;
  for (auto first = sizes.begin(); first != sizes.end(); ++first) {
    for (const Axis* second : std::span(first + 1, sizes.end())) {
      const std::vector<std::string> names{(*first)->name, second->name};
      const Row thin = explorer.thin_row(nullptr, {}, {});
      Row huge = thin;
      for (auto& [name, value] : huge.point) {
        if (std::ranges::count(names, name) > 0) value = root_beyond_32_bits;
      }
      Check unchecked = huge.unchecked();
      const Check check = probe_in_task(unchecked, [&] {
        const Case problem = thin.load(explorer.checker.seed());
        const std::optional<Stretch> stretch = stretch_of_names(problem, names);
        return stretch ? check_index_width(unchecked, problem, explorer.variant, *stretch)
                       : unchecked.drop();
      });
      if (check.applies) checks.push_back(check);
    }
  }
  return checks;
}

}  // namespace kassay
