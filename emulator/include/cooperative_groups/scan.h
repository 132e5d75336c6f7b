// Scans over a tile or a coalesced group.
#pragma once

#include "reduce.h"

namespace cooperative_groups {

template <class Group, class T, class Combine = plus<T>>
__device__ auto inclusive_scan(const Group& group, T value, Combine combine = {}) {
  return group.members().template scan<decltype(combine(value, value))>(value, combine);
}

template <class Group, class T, class Combine = plus<T>>
__device__ auto exclusive_scan(const Group& group, T value, Combine combine = {}) {
  auto before = group.members().previous(inclusive_scan(group, value, combine));
  return group.thread_rank() == 0 ? decltype(before){} : before;
}

/// The emulator's own. The last member adds the total to the atomic, and all learn what that held.
template <class Group, class Atomic, class T, class Combine>
__device__ T start_of_scan(const Group& group, Atomic& atomic, T scanned, Combine combine) {
  const unsigned last = group.size() - 1;
  if (group.thread_rank() == last) scanned = update_atomic(atomic, scanned, combine);
  return group.shfl(scanned, last);
}

template <class Group, class Atomic, class T, class Combine = plus<T>>
__device__ auto inclusive_scan_update(const Group& group, Atomic&& atomic, T value,
                                      Combine combine = {}) {
  const auto scanned = inclusive_scan(group, value, combine);
  return combine(start_of_scan(group, atomic, scanned, combine), scanned);
}

template <class Group, class Atomic, class T, class Combine = plus<T>>
__device__ auto exclusive_scan_update(const Group& group, Atomic&& atomic, T value,
                                      Combine combine = {}) {
  const auto scanned = inclusive_scan(group, value, combine);
  const auto start = start_of_scan(group, atomic, scanned, combine);
  const auto before = group.members().previous(scanned);
  return group.thread_rank() == 0 ? start : combine(start, before);
}

}  // namespace cooperative_groups
