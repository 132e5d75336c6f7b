// An allocation or variable that device code may use, with what is known about its contents.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

#include "emulator/checks/findings.hpp"
#include "emulator/checks/history.hpp"
#include "emulator/include/emulated/kernel.hpp"

namespace kassay::emulator {

/// A 0 or 1 for each byte. Zeros cost nothing until they are changed.
class Flags {
 public:
  Flags() = default;
  Flags(std::size_t count, bool are_set);

  std::uint8_t* data() const { return data_.get(); }

 private:
  struct Free {
    void operator()(std::uint8_t* data) const { std::free(data); }
  };

  std::unique_ptr<std::uint8_t, Free> data_;
};

/// Asks for huge pages where a range has room for them, which saves most of its page faults.
void prefer_huge_pages(void* data, std::size_t bytes);

struct Buffer {
  Buffer() = default;
  Buffer(Space space, std::string name, const volatile void* data, std::size_t size,
         bool starts_initialised);

  /// Wraps around for an address before the start.
  std::size_t offset_of(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - start;
  }
  bool holds(std::size_t offset, std::size_t bytes) const {
    return !freed && !is_out_of_reach && offset <= size && bytes <= size - offset;
  }
  /// Such as "read of 8 bytes at offset 80 of buffer 'x' (80 bytes)".
  std::string describe(std::string_view use, std::size_t offset, std::size_t bytes) const;
  /// Why it does not hold this range.
  Fault range_fault(std::string_view use, std::size_t offset, std::size_t bytes) const;

  std::uintptr_t start = 0;
  std::size_t size = 0;
  Flags initialised;
  History history;
  bool is_shared = false;
  bool freed = false;
  bool is_out_of_reach = false;  ///< Of the device whose work is running.
  Space space = Space::global;
  int device = 0;
  std::size_t alignment = 0;  ///< Of a variable's type.
  std::string name;
  CallStack origin;  ///< Of an allocation that has been given no name.
};

/// The buffer that an address lies in or near, if any.
Buffer* find_buffer(const void* address);

}  // namespace kassay::emulator
