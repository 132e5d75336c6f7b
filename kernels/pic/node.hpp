// Walks the elements of a field: by flat position on a GPU, and by loops on the CPU.
#pragma once

#include "kassay/pic/types.hpp"
#include "kernels/runtime/complex.hpp"

namespace kassay::pic {

/// Planes (modes, or modes of several components), rows in z and columns in r.
using Extents = std::array<Index, 3>;

struct Node {
  Index flat, m, j, n;
};

constexpr Index count(Extents extents) { return extents[0] * extents[1] * extents[2]; }

constexpr Node node_at(Extents extents, Index flat) {
  const Index row = flat / extents[2];
  return {flat, row / extents[1], row % extents[1], flat % extents[2]};
}

}  // namespace kassay::pic
