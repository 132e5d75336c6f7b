// Copies that a group shares out. Only those from global to shared memory are asynchronous.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

/// `Size` may be a cuda::aligned_size_t.
template <class Group, class Size>
__device__ void memcpy_async(const Group& group, void* target, const void* source,
                             const Size& size) {
  const size_t bytes = size;
  if (bytes == 0) return kassay::emulator::commit_copies();
  const size_t all =
      reinterpret_cast<size_t>(target) | reinterpret_cast<size_t>(source) | bytes | 16;
  const size_t piece = all & -all;
  const bool is_asynchronous = __isShared(target) && __isGlobal(source);
  for (size_t offset = group.thread_rank() * piece; offset < bytes;
       offset += group.size() * piece) {
    char* const to = static_cast<char*>(target) + offset;
    const char* const from = static_cast<const char*>(source) + offset;
    if (is_asynchronous) {
      kassay::emulator::copy_async(to, from, piece, piece);
    } else {
      ::memcpy(to, from, piece);
    }
  }
  kassay::emulator::commit_copies();
}

/// Copies as many elements as both have.
template <class Group, class T, class TargetCount, class SourceCount>
__device__ void memcpy_async(const Group& group, T* target, const TargetCount& target_count,
                             const T* source, const SourceCount& source_count) {
  const size_t room = target_count, given = source_count;
  memcpy_async(group, target, source, (room < given ? room : given) * sizeof(T));
}

template <unsigned CopiesLeft, class Group>
__device__ void wait_prior(const Group& group, int line = __builtin_LINE()) {
  kassay::emulator::wait_for_copies(CopiesLeft);
  group.sync(line);
}

template <class Group>
__device__ void wait(const Group& group, int line = __builtin_LINE()) {
  wait_prior<0>(group, line);
}

}  // namespace cooperative_groups
