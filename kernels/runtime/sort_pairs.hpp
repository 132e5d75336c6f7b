// CUB's radix sort, which is slow to compile and so is built once.
#pragma once

#include "kassay/context.hpp"

namespace kassay::cuda {

/// A stable sort by keys from 0 to `largest_key`. There must be at least one.
void sort_pairs(View<const Index> keys, View<const Index> values, View<Index> sorted_keys,
                View<Index> sorted_values, Index largest_key, Context& context);

}  // namespace kassay::cuda
