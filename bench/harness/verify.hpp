// Checks kernels on generated inputs or on case files.
#pragma once

#include <filesystem>

#include "bench/harness/check.hpp"
#include "bench/harness/selection.hpp"

namespace kassay {

/// How the commands that repeat failures name this program.
inline std::string program_name = "kassay";

/// The variants that a selection runs of one kernel. Those that it asks for but that are missing
/// or cannot run here are added to `skipped`.
std::vector<const Variant*> runnable_variants(const CatalogEntry& kernel,
                                              const Selection& selection,
                                              std::vector<Check>& skipped);

/// Also calls the variant a second time, on the same buffers and context.
Check check_twice(Judge& judge, const Variant& variant, const Point& tuning);

/// The kernels and, if it names any, the case files of a selection, with its pins checked.
struct Workload {
  std::vector<const CatalogEntry*> kernels;
  /// One for each of `kernels`, or none.
  std::vector<std::filesystem::path> files;
};

Workload workload_of(const Selection& selection);

/// Saves a generated case that failed in `folder`, and gives the check the command that repeats it.
void record_failure(Check& check, const Case& problem, const Point& tuning, std::uint64_t seed,
                    const std::filesystem::path& folder);

/// The first failure of each variant is shrunk and recorded.
std::vector<Check> verify(const Selection& selection, const std::filesystem::path& failure_folder);

}  // namespace kassay
