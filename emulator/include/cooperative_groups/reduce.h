// Reductions over a tile or a coalesced group.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define KASSAY_OPERATOR(name, result)                          \
  template <class T>                                           \
  struct name {                                                \
    __device__ T operator()(T a, T b) const { return result; } \
  };

KASSAY_OPERATOR(plus, (a + b))
KASSAY_OPERATOR(less, (b < a ? b : a))
KASSAY_OPERATOR(greater, (a < b ? b : a))
KASSAY_OPERATOR(bit_and, (a & b))
KASSAY_OPERATOR(bit_or, (a | b))
KASSAY_OPERATOR(bit_xor, (a ^ b))

#undef KASSAY_OPERATOR

template <class T, class Combine>
__device__ auto reduce(const coalesced_group& group, T value, Combine combine) {
  const decltype(combine(value, value)) own = value;
  return group.lanes().from(0, group.lanes().reduce_to(32, own, combine));
}

}  // namespace cooperative_groups
