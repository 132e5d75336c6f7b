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

template <class Group, class T, class Combine>
__device__ auto reduce(const Group& group, T value, Combine combine) {
  return group.members().template reduce<decltype(combine(value, value))>(value, combine);
}

// The emulator's own. Each returns what a cuda::atomic or a cuda::atomic_ref held before. The order
// that is 0 is the relaxed one.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define KASSAY_UPDATE(Operator, function)                                             \
  template <class Atomic, class T, class U>                                           \
  __device__ auto update_atomic(Atomic& atomic, T value, Operator<U> /*operation*/) { \
    return atomic.function(value, {});                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_UPDATE(plus, fetch_add)
KASSAY_UPDATE(less, fetch_min)
KASSAY_UPDATE(greater, fetch_max)
KASSAY_UPDATE(bit_and, fetch_and)
KASSAY_UPDATE(bit_or, fetch_or)
KASSAY_UPDATE(bit_xor, fetch_xor)

#undef KASSAY_UPDATE

template <class Group, class Atomic, class T, class Combine>
__device__ void reduce_update_async(const Group& group, Atomic&& atomic, T value, Combine combine) {
  const auto total = reduce(group, value, combine);
  if (group.thread_rank() == 0) update_atomic(atomic, total, combine);
}

template <class Group, class Target, class T, class Combine>
__device__ void reduce_store_async(const Group& group, Target&& target, T value, Combine combine) {
  const auto total = reduce(group, value, combine);
  if (group.thread_rank() != 0) return;
  if constexpr (std::is_pointer_v<std::decay_t<Target>>) {
    *target = total;
  } else {
    target.store(total, {});
  }
}

}  // namespace cooperative_groups
