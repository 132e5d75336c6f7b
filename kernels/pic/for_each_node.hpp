#pragma once

#include "kernels/pic/node.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {

/// Calls Element(arguments, node) for each node, in parallel.
template <auto Element, class Arguments>
void for_each_node(const Arguments& arguments, pic::Extents extents, const Context& context) {
  const Index rows = extents[1], columns = extents[2];
  const Index rows_per_chunk = 1 + 1024 / (columns + 1);
  parallel_chunks(context, extents[0] * rows, rows_per_chunk, [&](Index first, Index count) {
    const Arguments local = arguments;  // So that no store can seem to change the views.
    Index m = first / rows, j = first % rows;
    for (Index row = first; row < first + count; ++row) {
      for (Index n = 0; n < columns; ++n) Element(local, pic::Node{row * columns + n, m, j, n});
      if (++j == rows) j = 0, ++m;
    }
  });
}

}  // namespace kassay::cpu
