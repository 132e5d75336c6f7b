// Stream-ordered memory, as graphs use it.
#pragma once

#include <optional>

#include "emulator/api/streams.hpp"

namespace kassay::emulator {

/// Chooses the address now, and puts it in `dptr`. Nothing if there is no room.
std::optional<Task> allocation_task(cudaMemAllocNodeParams& parameters);

Task release_task(void* pointer);

}  // namespace kassay::emulator
