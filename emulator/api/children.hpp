// Work that device code queues. It runs when its parent grid has ended, but follows only what CUDA
// puts before it, so it can race with the parent and with its siblings.
#pragma once

#include "emulator/api/streams.hpp"

namespace kassay::emulator {

void queue_child(cudaStream_t stream, Task task);

/// Call when a grid has ended. A grid that the host launched then runs all its descendants.
void run_children();
void drop_children();

}  // namespace kassay::emulator
