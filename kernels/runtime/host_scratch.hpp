// Temporary host memory that a context keeps between calls.
#pragma once

#include <cstddef>
#include <vector>

#include "kassay/context.hpp"

namespace kassay::cpu {

/// `count` elements that start on a cache line and hold anything. They are valid until the next
/// request for this type and slot.
template <class T>
View<T> scratch(Context& context, Index count, int slot = 0) {
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  struct Lines : std::vector<Line> {
    explicit Lines(int /*slot*/) {}
  };
  Lines& lines = context.cached<Lines>(slot);
  const std::size_t needed = count * sizeof(T) / sizeof(Line) + 1;
  if (lines.size() < needed) lines.assign(needed, {});
  return {reinterpret_cast<T*>(lines.data()), {count}};
}

}  // namespace kassay::cpu
