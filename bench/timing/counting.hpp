// Counts what the selected kernels would cost on a GPU.
#pragma once

#include "harness/verify/checker.hpp"
#include "harness/verify/selection.hpp"
#include "kassay/counts.hpp"

namespace kassay {

struct CountedRun {
  /// Only of the checks that passed.
  emulator::CountsByKernel kernels;
  std::vector<Check> checks;
};

/// Each kernel's default variant, unless one is named, runs once on each input. An axis that is not
/// pinned has its first timed value.
CountedRun count_kernels(const Selection& selection, const FailureRecords& failures);

Json counts_json(const CountedRun& run, std::uint64_t seed, bool is_partial);

}  // namespace kassay
