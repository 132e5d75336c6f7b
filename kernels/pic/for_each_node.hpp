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
    vectorised([&] {
      const Arguments local = arguments;  // So that no store can seem to change the views.
      const Index width = columns, end = first + count;
      Index m = first / rows, j = first % rows;
      for (Index row = first; row < end; ++row) {
#pragma GCC ivdep
        for (Index n = 0; n < width; ++n) Element(local, pic::Node{row * width + n, m, j, n});
        if (++j == rows) j = 0, ++m;
      }
    });
  });
}

}  // namespace kassay::cpu
