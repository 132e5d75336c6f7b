// What a selection comes to: its kernels, case files and variants.
#pragma once

#include "harness/core/case_file.hpp"
#include "harness/verify/check.hpp"
#include "harness/verify/selection.hpp"

namespace kassay {

/// A kernel, on a case file or else on generated inputs.
struct Job {
  const CatalogEntry* kernel;
  std::optional<CaseFile> file;
};

/// Throws InputError for a pattern, pin or variant that applies to none of them.
std::vector<Job> jobs_of(const Selection& selection);

/// The variants that a selection runs of one kernel. Those that it asks for but that are missing
/// or cannot run here are added to `skipped`.
std::vector<const Variant*> runnable_variants(const Job& job, const Selection& selection,
                                              std::vector<Check>& skipped);

}  // namespace kassay
