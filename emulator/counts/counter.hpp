// Gathers the accesses of a warp's lanes, which run one after another, into the requests that they
// would make together.
#pragma once

#include <cstddef>

#include "emulator/memory/buffer.hpp"
#include "emulator/runtime/scheduler.hpp"

namespace kassay::emulator {

[[gnu::visibility("hidden")]] inline constinit bool is_counting = false;

/// For an access of the running thread that lies in its buffer.
void count_access(const Buffer& buffer, std::size_t offset, std::size_t size, Use use,
                  const void* site);

void count_barrier();

/// Once the grid has run.
void count_grid(const Grid& grid);

}  // namespace kassay::emulator
