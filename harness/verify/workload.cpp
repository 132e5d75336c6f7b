#include "harness/verify/workload.hpp"

#include <algorithm>

namespace kassay {

std::vector<Job> jobs_of(const Selection& selection) {
  std::vector<const CatalogEntry*> kernels = select_kernels(selection.patterns);
  std::vector<Job> jobs;
  if (selection.case_paths.empty()) {
    for (const CatalogEntry* kernel : kernels) jobs.push_back({kernel});
  } else {
    for (const CaseFile& file : open_case_files(find_case_files(selection.case_paths))) {
      if (std::ranges::count(kernels, file.kernel) > 0) jobs.push_back({file.kernel, file});
    }
    const auto has_file = [&](const CatalogEntry* kernel) {
      return std::ranges::count(jobs, kernel, &Job::kernel) > 0;
    };
    for (const std::string& pattern : selection.patterns) {
      if (std::ranges::none_of(select_kernels({pattern}), has_file))
        throw InputError("none of the case files is for a selected kernel of '" + pattern + "'");
    }
    std::erase_if(kernels, std::not_fn(has_file));
  }
  selection.require_known(kernels);
  return jobs;
}

std::vector<const Variant*> runnable_variants(const Job& job, const Selection& selection,
                                              std::vector<Check>& skipped) {
  const auto skip = [&](Backend backend, const std::string& variant, const std::string& why) {
    skipped.push_back(
        Check{job.kernel->name, backend, variant, job.file ? job.file->label : ""}.skip(why));
  };
  std::vector<const Variant*> runnable;
  bool any_selected = false;
  for (const Variant& variant : job.kernel->variants) {
    if (!selection.includes(variant)) continue;
    any_selected = true;
    if (const std::string why = why_unavailable(variant.backend); why.empty()) {
      runnable.push_back(&variant);
    } else {
      skip(variant.backend, variant.name, why);
    }
  }
  if (!any_selected) {
    const bool named = !selection.variant.empty();
    skip(selection.backends.front(), named ? selection.variant : "baseline",
         named ? "the kernel has no such variant" : "the kernel has no such back end");
  }
  return runnable;
}

}  // namespace kassay
