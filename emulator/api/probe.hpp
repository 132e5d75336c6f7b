// Tests the index arithmetic of a huge grid, without its memory, by running a few of its blocks.
#pragma once

#include "emulator/runtime/scheduler.hpp"

namespace kassay::emulator {

/// True only in the process that find_index_overflow starts.
bool is_probing();

/// Ends the process if it finds an overflow.
void probe_grid(const Grid& grid);

}  // namespace kassay::emulator
