// A stand-in for cooperative groups: blocks, tiles of up to a warp, coalesced threads, and the
// numbering of a grid.
#pragma once

#include "emulated/lanes.hpp"

namespace cooperative_groups {

/// A block, or some lanes of a warp.
class thread_group {
 public:
  __device__ explicit thread_group(kassay::emulator::Lanes lanes) : lanes_(lanes) {}

  __device__ unsigned size() const {
    return is_block() ? blockDim.x * blockDim.y * blockDim.z : lanes_.size();
  }
  __device__ unsigned num_threads() const { return size(); }
  __device__ unsigned thread_rank() const {
    return is_block() ? kassay::emulator::thread_in_block() : lanes_.rank();
  }
  __device__ void sync(int line = __builtin_LINE()) const {
    is_block() ? static_cast<void>(__syncthreads_count(0, line)) : __syncwarp(lanes_.mask);
  }

  /// The emulator's own. A block has none.
  __device__ kassay::emulator::Lanes lanes() const { return lanes_; }

 private:
  __device__ bool is_block() const { return lanes_.mask == 0; }

  kassay::emulator::Lanes lanes_;
};

class thread_block : public thread_group {
 public:
  __device__ thread_block() : thread_group({0}) {}

  __device__ static dim3 group_index() { return blockIdx; }
  __device__ static dim3 thread_index() { return threadIdx; }
  __device__ static dim3 group_dim() { return blockDim; }
  __device__ static dim3 dim_threads() { return blockDim; }
};

class coalesced_group : public thread_group {
 public:
  __device__ explicit coalesced_group(kassay::emulator::Lanes lanes, unsigned rank = 0,
                                      unsigned count = 1)
      : thread_group(lanes), rank_in_parent_(rank), count_in_parent_(count) {}

  __device__ unsigned meta_group_rank() const { return rank_in_parent_; }
  __device__ unsigned meta_group_size() const { return count_in_parent_; }

  template <class T>
  __device__ T shfl(T value, unsigned source) const {
    return lanes().from(source % size(), value);
  }
  template <class T>
  __device__ T shfl_up(T value, unsigned delta) const {
    return lanes().from(thread_rank() - delta, value);
  }
  template <class T>
  __device__ T shfl_down(T value, unsigned delta) const {
    return lanes().from(thread_rank() + delta, value);
  }

  __device__ int any(int predicate) const { return __any_sync(lanes().mask, predicate); }
  __device__ int all(int predicate) const { return __all_sync(lanes().mask, predicate); }
  __device__ unsigned ballot(int predicate) const {
    return lanes().by_rank(__ballot_sync(lanes().mask, predicate));
  }
  template <class T>
  __device__ unsigned match_any(T value) const {
    return lanes().by_rank(__match_any_sync(lanes().mask, value));
  }
  template <class T>
  __device__ unsigned match_all(T value, int& are_equal) const {
    return lanes().by_rank(__match_all_sync(lanes().mask, value, &are_equal));
  }

 private:
  unsigned rank_in_parent_, count_in_parent_;
};

template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_block_tile<Size> {
 public:
  using thread_block_tile<Size>::thread_block_tile;
};

template <unsigned Size>
class thread_block_tile<Size, void> : public coalesced_group {
  static_assert(Size <= 32, "the emulator does not support tiles of more than one warp");
  static_assert(__builtin_popcount(Size) == 1, "a tile's size must be a power of two");

 public:
  __device__ thread_block_tile(unsigned rank, unsigned count)
      : coalesced_group(kassay::emulator::Lanes::tile(Size), rank, count) {}

  __device__ static constexpr unsigned size() { return Size; }
  __device__ static constexpr unsigned num_threads() { return Size; }

  template <class T>
  __device__ T shfl_xor(T value, unsigned bits) const {
    return lanes().from(thread_rank() ^ bits, value);
  }
};

class grid_group {
  using Count = unsigned long long;

 public:
  __device__ static Count num_blocks() { return Count{gridDim.x} * gridDim.y * gridDim.z; }
  __device__ static Count block_rank() {
    return (Count{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  __device__ static Count size() { return num_blocks() * thread_block().size(); }
  __device__ static Count num_threads() { return size(); }
  __device__ static Count thread_rank() {
    return block_rank() * thread_block().size() + thread_block().thread_rank();
  }
  __device__ static dim3 block_index() { return blockIdx; }
  __device__ static dim3 group_dim() { return gridDim; }
  __device__ static dim3 dim_blocks() { return gridDim; }

  [[gnu::error("the emulator does not support grid-wide synchronisation")]] __device__ void sync()
      const;
};

[[gnu::error("the emulator does not support clusters")]] __device__ thread_group this_cluster();
__device__ inline grid_group this_grid() { return {}; }
__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline thread_block_tile<1> this_thread() {
  return {thread_block().thread_rank(), thread_block().size()};
}
__device__ inline coalesced_group coalesced_threads(int line = __builtin_LINE()) {
  return coalesced_group({__activemask(line)});
}

template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return {parent.thread_rank() / Size, (parent.size() + Size - 1) / Size};
}

template <class Label>
__device__ coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  return coalesced_group({__match_any_sync(parent.lanes().mask, label)});
}
__device__ inline coalesced_group binary_partition(const coalesced_group& parent, bool side) {
  return coalesced_group({__match_any_sync(parent.lanes().mask, side)}, side, 2);
}

__device__ inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  if (size > 32 || __builtin_popcount(size) != 1) __trap();
  const unsigned rank = parent.thread_rank() / size, count = (parent.size() + size - 1) / size;
  const unsigned members = parent.lanes().mask;
  return coalesced_group(members == 0 ? kassay::emulator::Lanes::tile(size)
                                      : kassay::emulator::Lanes{__match_any_sync(members, rank)},
                         rank, count);
}

__device__ inline void sync(const thread_group& group, int line = __builtin_LINE()) {
  group.sync(line);
}
[[gnu::error("the emulator does not support grid-wide synchronisation")]] __device__ void sync(
    const grid_group& grid);

template <class Group>
__device__ auto thread_rank(const Group& group) {
  return group.thread_rank();
}
template <class Group>
__device__ auto group_size(const Group& group) {
  return group.size();
}

}  // namespace cooperative_groups
