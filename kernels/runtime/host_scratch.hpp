// Temporary host memory that a context keeps between calls.
#pragma once

#include "kassay/context.hpp"
#include "kernels/runtime/device.hpp"

namespace kassay::cpu {

/// `count` elements that start on a cache line and hold anything. They are valid until the next
/// request for this type and slot.
template <class T>
View<T> scratch(Context& context, Index count, int slot = 0) {
  struct Held {
    explicit Held(int /*slot*/) {}
    Device::Memory memory;
    Index capacity = 0;
  };
  Held& held = context.cached<Held>(slot);
  if (held.capacity < count) {
    held = Held(slot);  // Frees the old memory first.
    held.memory = open_host()->allocate(count * sizeof(T));
    held.capacity = count;
  }
  return {reinterpret_cast<T*>(held.memory.get()), {count}};
}

}  // namespace kassay::cpu
