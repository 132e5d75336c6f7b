#include "bench/harness/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "bench/harness/case_file.hpp"
#include "bench/harness/coverage.hpp"
#include "bench/harness/errors.hpp"
#include "bench/harness/extremes.hpp"
#include "bench/harness/files.hpp"
#include "bench/harness/progress.hpp"
#include "bench/harness/shrink.hpp"
#include "bench/harness/text.hpp"
#include "kernels/emulator/emulator.hpp"

namespace kassay {
namespace {

bool must_stop(const Selection& selection, const std::vector<Check>& checks) {
  return selection.stops_at_failure && !checks.empty() && checks.back().outcome == Outcome::failed;
}

/// The checks of one variant on generated inputs.
class VariantRun {
 public:
  VariantRun(const CatalogEntry& kernel, const Variant& variant, const Selection& selection,
             const std::filesystem::path& failure_folder, std::vector<Check>& checks)
      : kernel_(kernel),
        variant_(variant),
        selection_(selection),
        folder_(failure_folder),
        checks_(checks) {}

  void check(Judge& judge, const PlannedCheck& planned) {
    if (hangs_ || must_stop(selection_, checks_)) return;
    emulator::take_tallest_grid();
    const bool twice = count_++ % 4 == 0 && variant_.backend != Backend::reference;
    Check& check = checks_.emplace_back(twice ? check_twice(judge, variant_, planned.tuning)
                                              : judge.check(variant_, planned.tuning));
    if (const Index height = emulator::take_tallest_grid(); height > tallest_grid_) {
      tallest_grid_ = height;
      tallest_tuning_ = planned.tuning;
    }
    if (check.outcome != Outcome::failed) return;
    hangs_ = check.message.starts_with(to_string(emulator::Kind::endless_block));
    if (!std::exchange(has_failed_, true)) record(check, planned);
    if (hangs_) check.message += "\nThe variant's other checks were not run.";
  }

  void check_extremes() {
    if (variant_.backend != Backend::emulated || has_failed_ || must_stop(selection_, checks_))
      return;
    if (tallest_grid_ > 1) {
      const Point tuning = tallest_tuning_;
      for (const Point& point : long_thin_points(kernel_, variant_, tuning, selection_)) {
        const Case problem = generate_case(kernel_, point, selection_.seed);
        Judge judge(problem, selection_.seed);
        check(judge, {point, tuning});
      }
    }
    std::ranges::copy(check_unaligned(kernel_, variant_, selection_), std::back_inserter(checks_));
    if (must_stop(selection_, checks_)) return;
    if (auto failure = check_index_width(kernel_, variant_, selection_))
      checks_.push_back(*failure);
  }

 private:
  void record(Check& check, const PlannedCheck& planned) const {
    const PlannedCheck small =
        hangs_ ? planned : shrink(kernel_, variant_, planned, check.message, selection_);
    if (small != planned) {
      check.message +=
          "\nThe saved case is smaller: " + check_label(describe(small.point), small.tuning);
    }
    record_failure(check, generate_case(kernel_, small.point, selection_.seed), small.tuning,
                   selection_.seed, folder_);
  }

  const CatalogEntry& kernel_;
  const Variant& variant_;
  const Selection& selection_;
  const std::filesystem::path& folder_;
  std::vector<Check>& checks_;
  int count_ = 0;
  bool has_failed_ = false, hangs_ = false;
  Index tallest_grid_ = 0;
  Point tallest_tuning_;
};

void verify_generated(const CatalogEntry& kernel, const Selection& selection,
                      const std::filesystem::path& failure_folder, std::vector<Check>& checks) {
  // Grouped by point, so that each case and its reference result are made once.
  struct Group {
    Point point;
    std::vector<std::pair<VariantRun*, Point>> runs;
  };
  std::vector<Group> groups;
  std::deque<VariantRun> runs;
  for (const Variant* variant : runnable_variants(kernel, selection, checks)) {
    VariantRun& run = runs.emplace_back(kernel, *variant, selection, failure_folder, checks);
    for (const auto& [point, tuning] : plan_checks(kernel, *variant, selection)) {
      const auto group = std::ranges::find(groups, point, &Group::point);
      (group == groups.end() ? groups.emplace_back(Group{point}) : *group)
          .runs.emplace_back(&run, tuning);
    }
  }
  for (const Group& group : groups) {
    if (must_stop(selection, checks)) return;
    const Case problem = generate_case(kernel, group.point, selection.seed);
    Judge judge(problem, selection.seed);
    for (const auto& [run, tuning] : group.runs) run->check(judge, {group.point, tuning});
  }
  for (VariantRun& run : runs) run.check_extremes();
}

void verify_file(const std::filesystem::path& file, const Selection& selection,
                 std::vector<Check>& checks) {
  const Case problem = read_case(file);
  Judge judge(problem, selection.seed);
  for (const Variant* variant : runnable_variants(*problem.kernel, selection, checks)) {
    for (const Point& tuning : selection.tunings_for(problem, *variant)) {
      if (must_stop(selection, checks)) return;
      Check& check = checks.emplace_back(check_twice(judge, *variant, tuning));
      if (check.outcome == Outcome::failed) record_failure(check, problem, tuning, 0, {});
    }
  }
}

}  // namespace

std::vector<const Variant*> runnable_variants(const CatalogEntry& kernel,
                                              const Selection& selection,
                                              std::vector<Check>& skipped) {
  std::vector<const Variant*> runnable;
  bool any_selected = false;
  for (const Variant& variant : kernel.variants) {
    if (std::ranges::count(selection.backends, variant.backend) == 0) continue;
    if (!selection.variant.empty() && variant.name != selection.variant) continue;
    any_selected = true;
    if (const std::string why = why_unavailable(variant.backend); why.empty()) {
      runnable.push_back(&variant);
    } else {
      skipped.push_back({kernel.name, variant.backend, variant.name, "", Outcome::skipped, why});
    }
  }
  if (!any_selected) {
    const bool named = !selection.variant.empty();
    skipped.push_back(
        {kernel.name, selection.backends.front(), named ? selection.variant : "baseline", "",
         Outcome::skipped,
         named ? "the kernel has no such variant" : "the kernel has no such back end"});
  }
  return runnable;
}

Check check_twice(Judge& judge, const Variant& variant, const Point& tuning) {
  bool is_second = false;
  Check check = judge.check(variant, tuning, [&](Trial& trial) {
    is_second = true;
    trial.restore_inputs();
    trial.poison_outputs();
    trial.device().synchronize();
    trial.run();
    if (const auto fault = judge.fault_in(trial)) throw WrongResult(*fault);
  });
  if (is_second && check.outcome == Outcome::failed) {
    check.message +=
        "\nThis was a second call, on the same buffers and context. The first was right.";
  }
  return check;
}

Workload workload_of(const Selection& selection) {
  Workload workload{select_kernels(selection.patterns)};
  if (!selection.case_paths.empty()) {
    const std::vector<const CatalogEntry*> wanted = std::exchange(workload.kernels, {});
    for (const std::filesystem::path& file : find_case_files(selection.case_paths)) {
      const CatalogEntry* kernel = &kernel_of_case(file);
      if (std::ranges::count(wanted, kernel) == 0) continue;
      workload.kernels.push_back(kernel);
      workload.files.push_back(file);
    }
    if (workload.files.empty()) throw InputError("none of the case files is for a selected kernel");
  }
  selection.require_known(workload.kernels);
  return workload;
}

void record_failure(Check& check, const Case& problem, const Point& tuning, std::uint64_t seed,
                    const std::filesystem::path& folder) {
  std::filesystem::path file = problem.path;
  if (file.empty()) {
    file = folder / fmt::format("{}.{}_{}.h5", check.kernel, name_of(check.backend), check.variant);
    try {
      make_folder(folder);
      write_case(file, problem, {},
                 {"a failed check: " + check.name(), check.variant, tuning, seed});
    } catch (const std::exception& error) {
      // The failure itself matters more than its file.
      check.message += fmt::format("\nthe case could not be saved: {}", error.what());
      return;
    }
  }
  check.repeat =
      fmt::format("{} verify --case {} --backend {} --variant {}", shell_quoted(program_name),
                  shell_quoted(file.string()), name_of(check.backend), check.variant);
  for (const auto& [name, value] : tuning)
    check.repeat += fmt::format(" --axis {}={}", name, describe(value));
}

std::vector<Check> verify(const Selection& selection, const std::filesystem::path& failure_folder) {
  const Workload workload = workload_of(selection);
  std::vector<Check> checks;
  Progress progress("verify", std::ssize(workload.kernels));
  for (std::size_t i = 0; i < workload.kernels.size() && !must_stop(selection, checks); ++i) {
    progress.next(workload.kernels[i]->name);
    if (workload.files.empty()) {
      verify_generated(*workload.kernels[i], selection, failure_folder, checks);
    } else {
      verify_file(workload.files[i], selection, checks);
    }
  }
  return checks;
}

}  // namespace kassay
