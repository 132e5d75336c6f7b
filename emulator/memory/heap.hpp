// The memory behind cudaMalloc: one range of addresses, so that a look-up is one table read.
#pragma once

#include <cstddef>
#include <cstdint>

#include "emulator/memory/buffer.hpp"

namespace kassay::emulator {

/// Each allocation sits in a slot of at least twice its size, and the rest is its margins. It has
/// no constructor or destructor to run, since other static objects may call CUDA.
class Heap {
 public:
  /// Its contents are undefined. Null if there is no room.
  Buffer* allocate(std::size_t bytes);
  /// The slot goes on answering, as freed, until enough others have been released after it.
  void release(Buffer& buffer);

  bool has(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - start_ < used_;
  }

  /// The buffer whose slot holds the address, if any.
  Buffer* find(const void* address) const {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - start_;
    return offset < used_ ? owners_[offset / smallest_slot] : nullptr;
  }

  std::uintptr_t start() const { return start_; }
  std::uintptr_t end() const { return start_ + used_; }

  /// A share of the host's memory that leaves room for what the checks know of it.
  static std::size_t capacity();
  std::size_t available() const { return capacity() - allocated_; }

  /// While it is closed, a dereference of an allocation faults as it does with a real device. Each
  /// change costs time for every page in use, so it opens when needed and closes only when the host
  /// synchronises.
  void open();
  void close();

 private:
  static constexpr std::size_t smallest_slot = 1 << 16;

  struct Lists;

  Lists& lists();
  Buffer* add_slot(std::size_t slot);

  std::uintptr_t start_ = 0;
  std::size_t range_ = 0, used_ = 0, allocated_ = 0, allocations_ = 0;
  Buffer** owners_ = nullptr;
  Lists* lists_ = nullptr;
};

inline constinit Heap heap;

/// For pinned and managed memory. It is never closed.
inline constinit Heap host_heap;

}  // namespace kassay::emulator
