// Checks kernels on generated inputs or on case files.
#pragma once

#include "harness/verify/checker.hpp"
#include "harness/verify/selection.hpp"

namespace kassay {

/// The first failure of each variant is shrunk and recorded. If the run is stopped, these are the
/// checks that had ended.
std::vector<Check> verify(const Selection& selection, const FailureRecords& failures = {});

}  // namespace kassay
