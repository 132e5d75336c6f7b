// Which counts changed between two runs.
#pragma once

#include "bench/report/comparison.hpp"

namespace kassay {

/// Throws Incomparable if a kernel was counted on other inputs.
void add_counts(Comparison& comparison, const emulator::CountsByKernel& before,
                const emulator::CountsByKernel& after);

}  // namespace kassay
