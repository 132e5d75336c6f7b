// An inline function that both a faulty kernel and ordinary code use.
#pragma once

#include "kassay/view.hpp"

namespace kassay::faults {

/// Never inlined, so that a program would hold one copy if the emulated one were not isolated.
[[gnu::noinline]] KASSAY_HOST_DEVICE inline void accumulate(double* total, double value) {
  *total += value;  // fault: race_in_shared_inline_function
}

}  // namespace kassay::faults
