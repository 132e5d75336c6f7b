// Each CUDA kernel's registers, spills, shared memory and occupancy.
#pragma once

#include "harness/verify/results.hpp"

namespace kassay {

/// The __global__ functions that these emulated checks launched, with the blocks that they had.
/// `with_others` adds the rest of the program's.
Json resources_json(const std::vector<Check>& checks, bool with_others);

std::string describe_resources(const Json& resources);

}  // namespace kassay
