// Shared memory. Each variable has one home, which holds the running block's copy. The copies of
// blocks that have been set aside lie elsewhere.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "emulator/memory/buffer.hpp"

namespace kassay::emulator {

/// The shared memory of a block that is not running.
struct SavedShared {
  struct Copy {
    std::vector<char> storage;
    Buffer buffer;
  };

  Copy& copy_of(const Buffer& variable);

  std::map<const Buffer*, Copy> copies;
  bool has_ended = false;
};

/// Sets the size of dynamic shared memory for the next launch, and the limit on all of it.
void prepare_shared_memory(std::size_t dynamic_bytes, std::size_t limit);

/// The shared variable that an address lies in or near, be it the running block's or, in a cluster,
/// another's.
Buffer* find_shared(const void* address);

/// A block that has nothing saved finds shared memory uninitialised.
void restore_shared_memory(SavedShared* saved);
void save_shared_memory(SavedShared& saved);

}  // namespace kassay::emulator
