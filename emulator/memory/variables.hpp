// The memory outside the heap that device code may use: variables, constants, and memory
// that it shares with the host.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "emulator/memory/buffer.hpp"

namespace kassay::emulator {

/// The variable or pinned range that an address lies in, or in whose margins.
Buffer* find_variable(const void* address);

/// The device variable that host code names by this address, if any.
void* device_copy_of(const void* symbol);

/// Those that are __device__ or __constant__.
std::vector<Buffer*>& device_variables();

/// One range that takes in some others.
struct Hull {
  void add(std::uintptr_t start, std::size_t bytes) {
    begin = std::min(begin, start);
    end = std::max(end, start + bytes);
  }
  bool may_hold(const void* address) const {
    const auto number = reinterpret_cast<std::uintptr_t>(address);
    return number < end && number >= begin;
  }

  std::uintptr_t begin = -1, end = 0;
};

/// Managed variables, and the ranges that the program has pinned.
inline constinit Hull host_variables;

/// Pinned or managed memory, with undefined contents. Null if there is no room.
void* allocate_on_host(Space space, std::size_t bytes);
Buffer* find_host_allocation(const void* address);
void release_on_host(const Buffer& allocation);

/// Lets the device use memory that the host has already. It has no margins.
void pin_range(void* data, std::size_t bytes);
void unpin_range(const Buffer& range);

/// Gives `extern __shared__` arrays this size.
Buffer& resize_dynamic_shared(std::size_t bytes);

/// Whether the address is in the program's read-only data, as literals and constexpr tables are.
bool is_read_only(const void* address);

}  // namespace kassay::emulator
