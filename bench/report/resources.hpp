// Each CUDA kernel's registers, spills, shared memory and occupancy.
#pragma once

#include "harness/core/compiled_kernels.hpp"
#include "harness/verify/check.hpp"

namespace kassay {

/// A __global__ function, and how it is launched.
struct KernelUse {
  CompiledKernel kernel;
  /// Each as kernel/variant.
  std::set<std::string> variants;
  /// For each block size, the most that was asked for.
  std::map<int, std::size_t> dynamic_shared_bytes;
};

/// Of the functions that these emulated checks launched, in order of name. `with_others` adds the
/// rest of the program's.
std::vector<KernelUse> kernel_uses(const std::vector<Check>& checks, bool with_others);

Json resources_json(const std::vector<KernelUse>& uses);

std::string describe_resources(const std::vector<KernelUse>& uses);

}  // namespace kassay
