// The checks that each memory access of device code goes through, before it happens.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "emulator/include/emulated/atomics.hpp"
#include "emulator/memory/buffer.hpp"
#include "emulator/runtime/faults.hpp"
#include "emulator/runtime/running.hpp"

namespace kassay::emulator {

/// `site` is the hook's return address. It does not return if the access cannot be made.
void check_access(const void* address, std::size_t size, Use use, const void* site);

void check_volatile_access(const void* address, std::size_t size, Use use, const void* site);

/// Gives the old value. `end_atomic` must follow.
std::uint64_t check_atomic(const void* address, std::size_t size, Atomic kind, Scope scope,
                           const void* site);

void check_alignment(const void* address, std::size_t size, const void* site);

/// For a write that is checked as an atomic, which would otherwise count as reading the old value.
void mark_initialised(const void* address, std::size_t size);

inline bool all_set(const std::uint8_t* flags, std::size_t count) {
  constexpr std::uint8_t ones[16] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  return count <= sizeof ones ? std::memcmp(flags, ones, count) == 0
                              : std::memchr(flags, 0, count) == nullptr;
}

}  // namespace kassay::emulator
