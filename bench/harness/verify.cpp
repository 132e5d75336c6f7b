#include "bench/harness/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "bench/harness/case_file.hpp"
#include "bench/harness/coverage.hpp"
#include "bench/harness/errors.hpp"
#include "bench/harness/files.hpp"
#include "bench/harness/progress.hpp"
#include "bench/harness/text.hpp"

namespace kassay {
namespace {

void verify_generated(const CatalogEntry& kernel, const Selection& selection,
                      const std::filesystem::path& failure_folder, std::vector<Check>& checks) {
  // Grouped by point, so that each case and its reference result are made once.
  struct Group {
    Point point;
    std::vector<std::pair<const Variant*, Point>> runs;
  };
  std::vector<Group> groups;
  for (const Variant* variant : runnable_variants(kernel, selection, checks)) {
    for (const auto& [point, tuning] : plan_checks(kernel, *variant, selection)) {
      const auto group = std::ranges::find(groups, point, &Group::point);
      (group == groups.end() ? groups.emplace_back(Group{point}) : *group)
          .runs.emplace_back(variant, tuning);
    }
  }
  std::set<const Variant*> recorded;
  for (const Group& group : groups) {
    const Case problem = generate_case(kernel, group.point, selection.seed);
    Judge judge(problem, selection.seed);
    for (const auto& [variant, tuning] : group.runs) {
      Check& check = checks.emplace_back(judge.check(*variant, tuning));
      if (check.outcome == Outcome::failed && recorded.insert(variant).second) {
        record_failure(check, problem, tuning, selection.seed, failure_folder);
      }
    }
  }
}

void verify_file(const std::filesystem::path& file, const Selection& selection,
                 std::vector<Check>& checks) {
  const Case problem = read_case(file);
  Judge judge(problem, selection.seed);
  for (const Variant* variant : runnable_variants(*problem.kernel, selection, checks)) {
    for (const Point& tuning : selection.tunings_for(problem, *variant)) {
      Check& check = checks.emplace_back(judge.check(*variant, tuning));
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
  check.repeat = fmt::format("kassay verify --case {} --backend {} --variant {}",
                             shell_quoted(file.string()), name_of(check.backend), check.variant);
  for (const auto& [name, value] : tuning)
    check.repeat += fmt::format(" --axis {}={}", name, describe(value));
}

std::vector<Check> verify(const Selection& selection, const std::filesystem::path& failure_folder) {
  const Workload workload = workload_of(selection);
  std::vector<Check> checks;
  Progress progress("verify", std::ssize(workload.kernels));
  for (std::size_t i = 0; i < workload.kernels.size(); ++i) {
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
