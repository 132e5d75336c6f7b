// The checks of host code, which may not touch device memory, and must wait before it touches
// memory that it shares with the device.
#pragma once

#include <cstddef>

#include "emulator/memory/heap.hpp"
#include "emulator/memory/variables.hpp"

namespace kassay::emulator {

void check_watched_access(const void* address, std::size_t size, Use use, const void* site);

/// Takes no lock for the memory that is only the host's.
[[gnu::always_inline]] inline void check_host_access(const void* address, std::size_t size, Use use,
                                                     const void* site) {
  if (heap.has(address) || host_heap.has(address) || host_variables.may_hold(address))
      [[unlikely]] {
    check_watched_access(address, size, use, site);
  }
}

}  // namespace kassay::emulator
