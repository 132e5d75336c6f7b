// Scans over a tile or a coalesced group.
#pragma once

#include "reduce.h"

namespace cooperative_groups {

template <class T, class Combine = plus<T>>
__device__ auto inclusive_scan(const coalesced_group& group, T value, Combine combine = {}) {
  const decltype(combine(value, value)) own = value;
  return group.lanes().scan(own, combine);
}

template <class T, class Combine = plus<T>>
__device__ auto exclusive_scan(const coalesced_group& group, T value, Combine combine = {}) {
  auto before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? decltype(before){} : before;
}

}  // namespace cooperative_groups
