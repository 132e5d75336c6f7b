#include "harness/verify/plan/family_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kassay {
namespace {

/// The largest listed value of one axis, and of the others as far as they fit the budget. Short
/// axes then grow into it, so that rare events have many rows in which to happen.
Row full_row(const Explorer& explorer, const Config& config, std::size_t turn) {
  constexpr Index budget = 2048;
  Row row = explorer.middle_row(config);
  const std::vector<Axis>& axes = explorer.kernel.axes;
  std::vector<std::size_t> sizes;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::vector<Value> values = explorer.values_of(axes[i]);
    row.point[i].value = values[turn % values.size()];
    if (!is_size(axes[i])) continue;
    row.point[i].value = values.back();
    if (!explorer.is_pinned(axes[i])) sizes.push_back(i);
  }
  const auto size_of = [&](std::size_t i) -> Index& { return std::get<Index>(row.point[i].value); };
  const auto elements = [&] {
    double product = 1;
    for (const std::size_t i : sizes) product *= static_cast<double>(size_of(i));
    return product;
  };
  while (!sizes.empty() && 2 * elements() <= budget) {
    const std::size_t shortest = std::ranges::min(sizes, {}, size_of);
    size_of(shortest) = size_like(axes[shortest], 2 * size_of(shortest) + 1);
  }
  return row;
}

}  // namespace

const Check& FamilyChecks::screened(const Explorer& explorer, Row row) {
  row.variant = explorer.kernel.find(Backend::reference);
  row.config = {};
  const auto [place, is_new] = screened_.try_emplace(row.input());
  Check& check = place->second;
  if (!is_new) return check;
  const bool is_far = row.family->is_beyond_noise();
  if (is_far && is_bounded_ && explorer.kernel.domain.contains(row.family->typical))
    return check = row.unchecked().skip(
               "the reference failed on other values beyond 1, so they are outside the kernel's "
               "domain");
  check = explorer.checker.probe(row, Calls::one);
  if (!check.has_failed()) return check;
  is_bounded_ |= is_far;
  return check.skip("this input is outside the kernel's domain, since " + check.message);
}

std::vector<Tried> FamilyChecks::run(const Explorer& explorer, const Family& family) {
  const Config config = explorer.default_config(checked_threads.back());
  std::vector<Tried> tried;
  std::optional<Tried> skipped;
  for (Row row :
       {explorer.middle_row(config), full_row(explorer, config, &family - all_families().data())}) {
    row.family = &family;
    if (!tried.empty() && tried.back().row.point == row.point) break;
    const Check& reference = screened(explorer, row);
    if (!reference.applies) continue;
    Check check = reference.is_right() ? explorer.checker.probe(row, Calls::one)
                                       : row.unchecked().skip(reference.message);
    if (skip_if_refused(check).outcome == Outcome::skipped) {
      skipped = {row, check};
      if (reference.symptom.is_fatal || check.symptom.is_fatal) break;
      continue;
    }
    if (check.has_failed()) {
      check.message += fmt::format(
          "\nThe input is of the family '{}'. If the kernel need not take such values, end its "
          "entry with:\n    {}",
          family.name, family.narrowing_line());
      return {{row, check}};
    }
    tried.push_back({row, check});
  }
  return tried.empty() && skipped ? std::vector{*skipped} : tried;
}

}  // namespace kassay
