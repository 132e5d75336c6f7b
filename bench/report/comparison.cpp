#include "bench/report/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bitset>
#include <set>

#include "bench/report/count_changes.hpp"

namespace kassay {
namespace {

using Differences = std::vector<std::string>;

/// Of the facts that both have, since older files lack some.
Differences differences(const Facts& before, const Facts& after) {
  Differences found;
  for (const auto& [key, value] : before) {
    if (after.contains(key) && after.at(key) != value)
      found.push_back(fmt::format("{} ({} and {})", key, value, after.at(key)));
  }
  return found;
}

Differences differences(const Figure& before, const Figure& after) {
  Differences found = differences(before.problem, after.problem);
  // Rounding decides at which step a particle leaves an open box, so the mean count varies a bit.
  const Index were = before.particles.value_or(0), are = after.particles.value_or(0);
  if (std::abs(static_cast<double>(are) - were) > 1e-3 * were)
    found.push_back(fmt::format("particles ({} and {})", were, are));
  return found;
}

void require_none(const Differences& found, const std::string& subject) {
  if (!found.empty())
    throw Incomparable(fmt::format("{} differ in {}", subject, fmt::join(found, ", ")));
}

void require_same_work(const SavedRun& old_run, const SavedRun& new_run) {
  const auto kinds = [](const SavedRun& run) {
    return std::bitset<5>()
        .set(0, !run.files.verify.is_null())
        .set(1, !run.files.bench.is_null())
        .set(2, !run.files.steps.is_null())
        .set(3, !run.files.resources.is_null())
        .set(4, !run.files.counts.is_null());
  };
  if ((kinds(old_run) & kinds(new_run)).none())
    throw Incomparable("they are from different commands");

  Facts place = old_run.facts;
  std::erase_if(place,
                [](const auto& fact) { return fact.first != "backend" && fact.first != "device"; });
  require_none(differences(place, new_run.facts), "the runs");

  // A step's name holds its deck and its threads, so one with others would only look gone.
  const auto shared =
      std::ranges::find_first_of(old_run.steps, new_run.steps, {}, &Figure::name, &Figure::name);
  if (shared == old_run.steps.end() && !old_run.steps.empty() && !new_run.steps.empty())
    require_none(differences(old_run.steps.front(), new_run.steps.front()), "the steps");
}

Change change_between(const SavedTime& before, const SavedTime& after) {
  Change change = Change::between(before.seconds, before.noise, after.seconds, after.noise);
  // As far as the device itself changed in the same direction, the kernel may not have. On a shared
  // core, kernels slow down up to six times as much as the pace does.
  if (before.pace_seconds > 0 && after.pace_seconds > 0) {
    const double drift = std::log(after.pace_seconds) - std::log(before.pace_seconds);
    if (drift * change.size > 0) change.doubt += 6 * std::abs(drift);
  }
  return change;
}

/// A figure that a run lacks is an empty one.
TimeRow time_row(const Figure& before, const Figure& after, double threshold) {
  TimeRow row{.name = after.name.empty() ? before.name : after.name, .verdict = Verdict::not_timed};
  if (before.time) row.old_seconds = before.time->seconds;
  if (after.time) row.new_seconds = after.time->seconds;
  if (after.failed) {
    row.verdict = Verdict::failed;
  } else if (before.time && after.time) {
    require_none(differences(before, after), "the two runs of " + row.name);
    row.change = change_between(*before.time, *after.time);
    row.verdict = row.change->against(threshold);
    if (row.verdict == Verdict::cannot_tell && row.change->is_within(threshold))
      row.verdict = Verdict::noisy;
  } else if (after.time) {
    row.verdict = Verdict::added;
  } else if (before.time || before.failed) {
    row.verdict = Verdict::gone;
  }
  return row;
}

/// Figures of one name are paired in their order.
void add_times(Comparison& comparison, const std::vector<Figure>& old_figures,
               const std::vector<Figure>& new_figures) {
  const auto add_row = [&](const Figure& before, const Figure& after) {
    comparison.rows.push_back(time_row(before, after, comparison.rules.threshold));
    comparison.compared += comparison.rows.back().change.has_value();
  };
  std::multimap<std::string, Figure> unmatched;
  for (const Figure& figure : old_figures) unmatched.emplace(figure.name, figure);
  for (const Figure& figure : new_figures) {
    const auto [first, end] = unmatched.equal_range(figure.name);
    add_row(first == end ? Figure() : unmatched.extract(first).mapped(), figure);
  }
  for (const auto& [name, figure] : unmatched) {
    if (figure.time || figure.failed) add_row(figure, {});
  }
}

/// Each failure, and each variant that is no longer checked, or skips a point that it used to run.
/// Other points may come and go, since they follow from the variant's tuning values.
void add_checks(Comparison& comparison, const SavedRun& old_run, const SavedRun& new_run) {
  std::set<std::string> listed, checked, skipped, gone;
  for (const TimeRow& row : comparison.rows) {
    if (row.verdict == Verdict::failed) listed.insert(row.name);
  }
  for (const auto& [variant, point, outcome] : new_run.checks) {
    const std::string name = fmt::format("{}/{}", variant, point);
    outcome == Outcome::skipped ? skipped.insert(name) : checked.insert(variant);
    if (outcome == Outcome::failed && listed.insert(name).second)
      comparison.rows.push_back({.name = name, .verdict = Verdict::failed});
  }
  for (const auto& [variant, point, outcome] : old_run.checks) {
    const bool is_lost =
        !checked.contains(variant) || skipped.contains(fmt::format("{}/{}", variant, point));
    if (outcome != Outcome::skipped && is_lost && gone.insert(variant).second)
      comparison.rows.push_back({.name = "checks of " + variant, .verdict = Verdict::gone});
  }
}

Verdict verdict_on(const std::optional<KernelResources>& before, const KernelResources& after) {
  if (after.spilled_bytes > (before ? before->spilled_bytes : 0)) return Verdict::spills_more;
  if (!before) return Verdict::added;
  return after.most_threads < before->most_threads ? Verdict::smaller_blocks : Verdict::changed;
}

void add_resources(Comparison& comparison, const SavedRun& old_run, const SavedRun& new_run) {
  // With no figures from before, no spill can be called new.
  if (old_run.files.resources.is_null()) return;
  for (const auto& [name, after] : new_run.kernels) {
    std::optional<KernelResources> before;
    if (old_run.kernels.contains(name)) before = old_run.kernels.at(name);
    comparison.compared += before.has_value();
    if (before != after)
      comparison.resources.push_back({name, verdict_on(before, after), before, after});
  }
  for (const auto& [name, before] : old_run.kernels) {
    if (!new_run.kernels.contains(name))
      comparison.resources.push_back({.name = name, .verdict = Verdict::gone, .before = before});
  }
}

}  // namespace

bool ComparisonRules::is_regression(Verdict verdict) const {
  using enum Verdict;
  return verdict == slower || verdict == failed || verdict == spills_more ||
         verdict == costs_more || verdict == smaller_blocks || (verdict == gone && !allow_gone);
}

std::map<Verdict, Index> Comparison::counts() const {
  std::map<Verdict, Index> counts;
  for (const TimeRow& row : rows) ++counts[row.verdict];
  for (const ResourceRow& row : resources) ++counts[row.verdict];
  for (const CountRow& row : count_rows) ++counts[row.verdict];
  return counts;
}

Index Comparison::regressions() const {
  Index total = 0;
  for (const auto& [verdict, count] : counts()) total += rules.is_regression(verdict) ? count : 0;
  return total;
}

Conclusion Comparison::conclusion() const {
  if (regressions() > 0) return Conclusion::regressed;
  const std::map<Verdict, Index> verdicts = counts();
  // A row that seems new may only be one that the old run never reached.
  const bool lacks_rows = new_is_partial || (old_is_partial && verdicts.contains(Verdict::added));
  return lacks_rows || verdicts.contains(Verdict::cannot_tell) ? Conclusion::undecided
                                                               : Conclusion::passed;
}

Comparison compare_runs(const SavedRun& old_run, const SavedRun& new_run,
                        ComparisonRules rules) try {
  require_same_work(old_run, new_run);
  Comparison comparison{.old_name = old_run.name,
                        .new_name = new_run.name,
                        .rules = rules,
                        .old_is_partial = old_run.is_partial,
                        .new_is_partial = new_run.is_partial};
  for (const std::string& difference : differences(old_run.facts, new_run.facts))
    comparison.warnings.push_back("the runs differ in " + difference);
  add_times(comparison, old_run.rows, new_run.rows);
  add_times(comparison, old_run.steps, new_run.steps);
  add_checks(comparison, old_run, new_run);
  add_resources(comparison, old_run, new_run);
  add_counts(comparison, old_run.counts, new_run.counts);
  if (comparison.compared == 0 && comparison.conclusion() == Conclusion::passed)
    throw Incomparable("they have no figure in common");
  return comparison;
} catch (const Incomparable& reason) {
  throw Incomparable(
      fmt::format("{} and {} cannot be compared: {}", old_run.name, new_run.name, reason.what()));
}

}  // namespace kassay
