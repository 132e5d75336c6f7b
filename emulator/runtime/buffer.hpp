// An allocation or variable that device code may use, with what is known about its contents.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/checks/findings.hpp"
#include "emulator/checks/history.hpp"
#include "emulator/include/emulated/kernel.hpp"

namespace kassay::emulator {

struct Buffer {
  Buffer() = default;
  Buffer(Space space, std::string name, const volatile void* data, std::size_t size,
         bool starts_initialised);

  /// Wraps around for an address before the start.
  std::size_t offset_of(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - start;
  }
  bool holds(std::size_t offset, std::size_t bytes) const {
    return !freed && offset <= size && bytes <= size - offset;
  }
  /// Such as "read of 8 bytes at offset 80 of buffer 'x' (80 bytes)".
  std::string describe(std::string_view use, std::size_t offset, std::size_t bytes) const;
  /// Why it does not hold this range.
  Fault range_fault(std::string_view use, std::size_t offset, std::size_t bytes) const;

  std::uintptr_t start = 0;
  std::size_t size = 0;
  Space space = Space::global;
  int device = 0;
  bool freed = false;
  Epoch last_block = 0;                   ///< For shared memory, the block that last used it.
  std::vector<std::uint8_t> initialised;  ///< 0 or 1 for each byte.
  History history;
  std::string name;
  CallStack origin;  ///< Of an allocation that has been given no name.
};

/// The buffer that an address lies in or near, if any.
Buffer* find_buffer(const void* address);

}  // namespace kassay::emulator
