// Orders points by a small integer key, on all threads.
#pragma once

#include <vector>

#include "kassay/context.hpp"

namespace kassay::nufft {

/// The points in order of key, and where each key's points end.
struct Order {
  View<Index> points, ends;
};

/// The result is in the context's scratch memory.
Order sort_by_key(View<const std::uint32_t> keys, Index key_count, Context& context);

/// A range of the sorted points, all in one bin.
struct Task {
  Index bin, begin, end;
};

/// Splits crowded bins, so that threads can share them, and leaves out empty ones.
std::vector<Task> tasks_of(const Order& order, Index keys_per_bin);

}  // namespace kassay::nufft
