#include "harness/verify/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "harness/core/compiled_kernels.hpp"
#include "harness/support/progress.hpp"
#include "harness/verify/plan/calls.hpp"
#include "harness/verify/plan/coverage.hpp"
#include "harness/verify/plan/extremes.hpp"
#include "harness/verify/plan/family_checks.hpp"
#include "harness/verify/plan/sizes.hpp"
#include "harness/verify/shrink.hpp"
#include "harness/verify/workload.hpp"

namespace kassay {
namespace {

/// What the checks of a command share.
struct Verification {
  const Selection& selection;
  Checker checker;
  std::vector<Check> checks;

  bool must_stop() const {
    return selection.stops_at_failure && !checks.empty() && checks.back().has_failed();
  }
};

/// The checks of one variant on generated inputs.
class VariantRun {
 public:
  VariantRun(const CatalogEntry& kernel, const Variant& variant, Verification& all)
      : kernel_(kernel), variant_(variant), all_(all) {}

  void check(const Point& point, const Config& config) {
    if (all_.must_stop()) return;
    const Row row{.kernel = &kernel_,
                  .variant = &variant_,
                  .point = point,
                  .config = config,
                  .asked_tuning = all_.selection.asked_part(config.tuning)};
    // Kernels that must agree on a rounding may disagree on any one kind of input.
    const bool is_new_point = std::exchange(last_point_, point) != point;
    const bool is_due = count_++ % 4 == 0 || (has_several_kernels_ && is_new_point);
    const bool repeats = is_due && variant_.backend != Backend::reference;
    const Check check = all_.checker.check(row, repeats ? Calls::several : Calls::one);
    has_several_kernels_ |= !check.launches.empty() &&
                            check.launches.begin()->signature != check.launches.rbegin()->signature;
    if (check.tallest_grid > tallest_grid_) {
      tallest_grid_ = check.tallest_grid;
      tallest_config_ = config;
    }
    for (const auto& [output, content] : check.contents)
      contents_[output] = std::max(contents_[output], content);
    add({row, check});
  }

  /// What follows the entry's own points, until something fails.
  void finish(FamilyChecks& families) {
    if (goes_on()) require_something_compared();
    if (variant_.backend == Backend::reference) return;
    const Explorer explorer{.kernel = kernel_,
                            .variant = variant_,
                            .selection = all_.selection,
                            .checker = all_.checker};
    for (const Axis& axis : kernel_.axes) {
      if (const auto tried = goes_on() ? block_edges(explorer, axis) : std::nullopt) add(*tried);
      if (const auto tried = goes_on() ? larger_sizes(explorer, axis) : std::nullopt) add(*tried);
      if (const auto check = goes_on() ? resized_calls(explorer, axis) : std::nullopt)
        add_unsaved(*check);
    }
    for (const Family& family : all_families()) {
      if (!goes_on()) return;
      for (const Tried& tried : families.run(explorer, family)) add(tried);
    }
    if (goes_on() && variant_.backend != Backend::cpu) add_unsaved(on_own_stream(explorer));
    if (variant_.backend == Backend::emulated) try_extremes(explorer);
  }

 private:
  bool goes_on() const { return !has_failed_ && !all_.must_stop(); }

  void try_extremes(const Explorer& explorer) {
    if (goes_on() && compiled_kernels().empty()) {
      add_unsaved(named("registers")
                      .skip("with no CUDA toolkit, it is unknown whether the registers suffice for "
                            "each block"));
    }
    if (goes_on() && tallest_grid_ > 1) {
      for (const Tried& tried : long_axes(explorer, tallest_config_)) add(tried);
    }
    if (!goes_on()) return;
    for (const Check& check : unaligned_arrays(explorer)) add_unsaved(check);
    if (const auto check = goes_on() ? index_width(explorer) : std::nullopt) add_unsaved(*check);
    if (!goes_on()) return;
    for (const Check& check : index_products(explorer)) add_unsaved(check);
  }

  Check named(const std::string& label) const {
    return {kernel_.name, variant_.backend, variant_.name, label};
  }

  void require_something_compared() {
    const auto fail = [&](const std::string& why) {
      add_unsaved(named("outputs").fail({{Cause::nothing_compared}, why}));
    };
    if (std::ranges::all_of(kernel_.signature.parameters,
                            [](const Parameter& p) { return p.role == Role::in; })) {
      return fail("the kernel has no Out or InOut argument, so nothing was compared");
    }
    const bool has_pinned_size = std::ranges::any_of(
        kernel_.axes, [&](const Axis& axis) { return all_.selection.pins.contains(axis.name); });
    for (const auto& [output, content] : contents_) {
      if (content == Content::numbers || (content == Content::empty && has_pinned_size)) continue;
      return fail(fmt::format("{} in every check, so no number of it was compared",
                              content == Content::empty
                                  ? output + " is empty"
                                  : "the reference gives only NaN or infinity for " + output));
    }
  }

  void add(const Tried& tried) {
    if (all_.must_stop()) return;
    Check& check = all_.checks.emplace_back(tried.check);
    if (!check.has_failed() || std::exchange(has_failed_, true)) return;
    const bool is_slow_to_repeat = check.symptom.is_fatal || all_.checker.has_given_up(variant_) ||
                                   check.symptom.finding == emulator::Kind::endless_block;
    const Row small = is_slow_to_repeat
                          ? tried.row
                          : shrink(tried.row, check.symptom, all_.selection, all_.checker);
    if (small.name() != tried.row.name())
      check.message += "\nThe saved case is smaller: " + small.unchecked().label;
    all_.checker.record_failure(check, small);
  }

  /// For a check that no case file can repeat.
  void add_unsaved(Check check) {
    if (check.has_failed()) {
      has_failed_ = true;
      check.repeat = all_.checker.command_for_variant(check);
    }
    all_.checks.push_back(check);
  }

  const CatalogEntry& kernel_;
  const Variant& variant_;
  Verification& all_;
  int count_ = 0;
  Point last_point_;
  bool has_failed_ = false, has_several_kernels_ = false;
  Index tallest_grid_ = 0;
  Config tallest_config_;
  /// For each output, the most that any check has compared.
  std::map<std::string, Content> contents_;
};

void verify_generated(const Job& job, Verification& all) {
  // Grouped by point, so that each case and its reference result are made once.
  struct Group {
    Point point;
    std::vector<std::pair<VariantRun*, Config>> runs;
  };
  std::vector<Group> groups;
  std::deque<VariantRun> runs;
  for (const Variant* variant : runnable_variants(job, all.selection, all.checks)) {
    VariantRun& run = runs.emplace_back(*job.kernel, *variant, all);
    for (const auto& [point, config] : plan_checks(*job.kernel, *variant, all.selection)) {
      const auto group = std::ranges::find(groups, point, &Group::point);
      (group == groups.end() ? groups.emplace_back(Group{point}) : *group)
          .runs.emplace_back(&run, config);
    }
  }
  for (const Group& group : groups) {
    for (const auto& [run, config] : group.runs) run->check(group.point, config);
  }
  FamilyChecks families;
  for (VariantRun& run : runs) run.finish(families);
}

void verify_file(const Job& job, const CaseFile& file, Verification& all) {
  for (const Variant* variant : runnable_variants(job, all.selection, all.checks)) {
    for (const Config& config : all.selection.configs_for(file.tuning, *variant)) {
      if (all.must_stop()) return;
      const Row row{.kernel = job.kernel, .variant = variant, .file = file, .config = config};
      Check& check = all.checks.emplace_back(all.checker.check(row, Calls::several));
      if (check.has_failed()) all.checker.record_failure(check, row);
    }
  }
}

}  // namespace

std::vector<Check> verify(const Selection& selection, const FailureRecords& failures) {
  const std::vector<Job> jobs = jobs_of(selection);
  Verification all{selection, {selection.seed, failures}};
  Progress progress("verify", std::ssize(jobs));
  until_stopped([&] {
    for (const Job& job : jobs) {
      if (all.must_stop()) break;
      progress.next(job.kernel->name);
      if (job.file) {
        verify_file(job, *job.file, all);
      } else {
        verify_generated(job, all);
      }
    }
  });
  return all.checks;
}

}  // namespace kassay
