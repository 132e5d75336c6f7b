// The memory outside the heap that device code may use: variables, pinned memory and constants.
#pragma once

#include <cstddef>

#include "kernels/emulator/runtime/buffer.hpp"

namespace kassay::emulator {

/// The variable or pinned allocation that an address lies in or, if it is shared, near.
Buffer* find_variable(const void* address);

void unregister_variable(const Buffer& variable);

/// Gives `extern __shared__` arrays this size.
Buffer& resize_dynamic_shared(std::size_t bytes);

/// Whether the address is in the program's read-only data, as literals and constexpr tables are.
bool is_read_only(const void* address);

}  // namespace kassay::emulator
