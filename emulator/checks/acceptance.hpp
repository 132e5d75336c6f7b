// The findings that users have accepted.
#pragma once

#include <cstdint>
#include <deque>

#include "emulator/checks/trace.hpp"
#include "kassay/emulator.hpp"

namespace kassay::emulator {

/// Never destroyed, since static objects may call CUDA.
std::deque<Acceptance>& accepted();

/// Where to count a finding with these two sides, or null if it is not accepted.
std::int64_t* count_of_accepted(Kind kind, const Frame& place, const Frame& other);

}  // namespace kassay::emulator
