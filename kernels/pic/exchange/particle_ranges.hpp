// Splitting and merging an attribute are three copies each, by either back end's array.copy_range.
#pragma once

#include "kassay/array.hpp"
#include "kassay/pic/exchange.hpp"

namespace kassay::pic {

inline void split_particles(const SplitParticles& a, Kernel<CopyRange>* copy, Context& context) {
  copy({a.left.size(), 0, 0, a.array, a.left}, context);
  copy({a.stay.size(), a.i_min, 0, a.array, a.stay}, context);
  copy({a.right.size(), a.i_max, 0, a.array, a.right}, context);
}

inline void merge_particles(const MergeParticles& a, Kernel<CopyRange>* copy, Context& context) {
  copy({a.left.size(), 0, 0, a.left, a.result}, context);
  copy({a.stay.size(), 0, a.left.size(), a.stay, a.result}, context);
  copy({a.right.size(), 0, a.left.size() + a.stay.size(), a.right, a.result}, context);
}

}  // namespace kassay::pic
