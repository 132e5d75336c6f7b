// Which block of the launch was running at each time.
#pragma once

#include <cstddef>
#include <string>

#include "emulator/checks/order.hpp"
#include "emulator/include/vector_types.h"

namespace kassay::emulator {

void forget_turns(std::size_t first_block);

/// Each advances the time, and returns it. Blocks start in the order of their numbers.
Epoch start_block();
Epoch resume_block(Epoch start);

/// A time after which the block that started at `start` has not run.
Epoch end_of_turns(Epoch start);

/// Blocks are numbered cluster by cluster.
uint3 index_of_block(std::size_t number);
uint3 unflatten(std::size_t flat, dim3 shape);

/// Such as "block (1, 0, 0), thread (31, 0, 0)".
std::string describe_thread(Epoch epoch, int thread);

}  // namespace kassay::emulator
