// The memory outside the heap that device code may use: variables, constants, and memory
// that it shares with the host.
#pragma once

#include <cstddef>

#include "emulator/runtime/buffer.hpp"

namespace kassay::emulator {

/// The variable or host allocation that an address lies in, or in whose margins.
Buffer* find_variable(const void* address);

/// The device variable that host code names by this address, if any.
void* device_copy_of(const void* symbol);

inline constinit std::size_t host_allocations = 0;

/// Pinned or managed memory, with undefined contents. Null if there is no room.
void* allocate_on_host(Space space, std::size_t bytes);
Buffer* find_host_allocation(const void* address);
void release_on_host(const Buffer& allocation);

/// Gives `extern __shared__` arrays this size.
Buffer& resize_dynamic_shared(std::size_t bytes);

/// Whether the address is in the program's read-only data, as literals and constexpr tables are.
bool is_read_only(const void* address);

}  // namespace kassay::emulator
