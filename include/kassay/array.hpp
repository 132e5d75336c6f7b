// Kernels on plain arrays.
#pragma once

#include "kassay/context.hpp"

namespace kassay {

/// target[0:n] = source[0:n]
struct Copy {
  Index n;
  In<Word, "Ns"> source;
  InOut<Word, "Nt"> target;
};

/// Copies n elements from one array to another, each from its own start.
struct CopyRange {
  Index n, source_start, target_start;
  In<Word, "Ns"> source;
  InOut<Word, "Nt"> target;
};

/// Every element becomes +0.0, whatever it held.
struct Zero {
  InOut<double, "N"> a;
};

namespace cuda {
Kernel<Zero> zero, zero_memset, zero_wide_stores;
Kernel<Copy> copy;
Kernel<CopyRange> copy_range;
}  // namespace cuda

namespace cpu {
Kernel<Zero> zero;
Kernel<Copy> copy;
Kernel<CopyRange> copy_range;
}  // namespace cpu

}  // namespace kassay
