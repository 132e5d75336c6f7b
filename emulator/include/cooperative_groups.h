// A stand-in for cooperative groups.
#pragma once
#define _COOPERATIVE_GROUPS_H_

#ifdef __CUDACC__

#include "emulated/clusters.hpp"
#include "emulated/cooperation.hpp"
#include "emulated/lanes.hpp"
#include "emulated/warps.hpp"

namespace cooperative_groups {

/// Any of the groups below.
class thread_group {
  using Count = unsigned long long;

 public:
  // The emulator's own. `detail` is the mask of some lanes, or the size of a tile of several warps.
  enum class Kind : unsigned char { lanes, warps, block, cluster, grid };
  __device__ explicit thread_group(Kind kind, unsigned detail = 0) : kind_(kind), detail_(detail) {}
  __device__ Kind kind() const { return kind_; }
  __device__ kassay::emulator::Lanes lanes() const { return {detail_}; }

  __device__ Count size() const {
    if (kind_ == Kind::lanes) return lanes().size();
    if (kind_ == Kind::warps) return detail_;
    return blocks() * kassay::emulator::threads_in_block();
  }
  __device__ Count num_threads() const { return size(); }
  __device__ Count thread_rank() const {
    using namespace kassay::emulator;
    if (kind_ == Kind::lanes) return lanes().rank();
    if (kind_ == Kind::warps) return thread_in_block() % detail_;
    return block() * threads_in_block() + thread_in_block();
  }
  __device__ void sync(int line = __builtin_LINE()) const {
    switch (kind_) {
      case Kind::lanes:
        __syncwarp(detail_);
        break;
      case Kind::warps:
        kassay::emulator::Warps{detail_}.meet();
        break;
      case Kind::block:
        __syncthreads_count(0, line);
        break;
      case Kind::cluster:
        __cluster_barrier_arrive(), __cluster_barrier_wait();
        break;
      case Kind::grid:
        kassay::emulator::synchronise_grid();
        break;
    }
  }

 protected:
  __device__ Count blocks() const {
    if (kind_ == Kind::grid) return Count{gridDim.x} * gridDim.y * gridDim.z;
    return kind_ == Kind::cluster ? __clusterSizeInBlocks() : 1;
  }
  __device__ Count block() const {
    if (kind_ == Kind::grid) return kassay::emulator::block_in_grid();
    return kind_ == Kind::cluster ? __clusterRelativeBlockRank() : 0;
  }

 private:
  Kind kind_;
  unsigned detail_;
};

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  __device__ thread_block() : thread_group(Kind::block) {}

  __device__ static unsigned size() { return kassay::emulator::threads_in_block(); }
  __device__ static unsigned num_threads() { return size(); }
  __device__ static unsigned thread_rank() { return kassay::emulator::thread_in_block(); }
  __device__ static dim3 group_index() { return blockIdx; }
  __device__ static dim3 thread_index() { return threadIdx; }
  __device__ static dim3 group_dim() { return blockDim; }
  __device__ static dim3 dim_threads() { return blockDim; }

  __device__ static void sync(int line = __builtin_LINE()) { __syncthreads_count(0, line); }
  /// All of the barrier is in the wait, as in CUDA's own header.
  __device__ static arrival_token barrier_arrive() { return {}; }
  __device__ static void barrier_wait(arrival_token&& /*token*/, int line = __builtin_LINE()) {
    sync(line);
  }
};

class cluster_group : public thread_group {
 public:
  struct arrival_token {};

  __device__ cluster_group() : thread_group(Kind::cluster) {}

  __device__ static unsigned size() { return num_blocks() * thread_block::size(); }
  __device__ static unsigned num_threads() { return size(); }
  __device__ static unsigned thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  __device__ static unsigned num_blocks() { return __clusterSizeInBlocks(); }
  __device__ static unsigned block_rank() { return __clusterRelativeBlockRank(); }
  __device__ static dim3 dim_blocks() { return __clusterDim(); }
  __device__ static dim3 block_index() { return __clusterRelativeBlockIdx(); }
  __device__ static dim3 dim_threads() {
    return kassay::emulator::in_threads(dim_blocks(), {0, 0, 0});
  }
  __device__ static dim3 thread_index() {
    return kassay::emulator::in_threads(block_index(), threadIdx);
  }

  __device__ static void sync(int /*line*/ = 0) { barrier_wait(barrier_arrive()); }
  __device__ static arrival_token barrier_arrive() {
    return __cluster_barrier_arrive(), arrival_token{};
  }
  __device__ static void barrier_wait(arrival_token&& /*token*/ = {}) { __cluster_barrier_wait(); }

  template <class T>
  __device__ static T* map_shared_rank(T* address, int rank) {
    return static_cast<T*>(__cluster_map_shared_rank(address, rank));
  }
  __device__ static unsigned query_shared_rank(const void* address) {
    return __cluster_query_shared_rank(address);
  }
};

class grid_group : public thread_group {
  using Count = unsigned long long;

 public:
  struct arrival_token {};

  __device__ grid_group() : thread_group(Kind::grid) {}

  __device__ static bool is_valid() { return kassay::emulator::is_cooperative(); }
  __device__ static Count size() { return grid_group().thread_group::size(); }
  __device__ static Count num_threads() { return size(); }
  __device__ static Count thread_rank() { return grid_group().thread_group::thread_rank(); }
  __device__ static Count num_blocks() { return grid_group().blocks(); }
  __device__ static Count block_rank() { return grid_group().block(); }
  __device__ static dim3 block_index() { return blockIdx; }
  __device__ static dim3 group_dim() { return gridDim; }
  __device__ static dim3 dim_blocks() { return gridDim; }
  __device__ static dim3 dim_threads() { return kassay::emulator::in_threads(gridDim, {0, 0, 0}); }
  __device__ static dim3 thread_index() {
    return kassay::emulator::in_threads(blockIdx, threadIdx);
  }
  __device__ static dim3 dim_clusters() { return __clusterGridDimInClusters(); }
  __device__ static dim3 cluster_index() { return __clusterIdx(); }
  __device__ static Count num_clusters() { return num_blocks() / __clusterSizeInBlocks(); }
  __device__ static Count cluster_rank() {
    const dim3 shape = dim_clusters(), index = cluster_index();
    return (Count{index.z} * shape.y + index.y) * shape.x + index.x;
  }

  __device__ static arrival_token barrier_arrive() {
    return kassay::emulator::arrive_in_grid(), arrival_token{};
  }
  __device__ static void barrier_wait(arrival_token&& /*token*/) {
    kassay::emulator::wait_in_grid();
  }
};

/// A part of another group.
class subgroup : public thread_group {
 public:
  __device__ subgroup(thread_group members, unsigned rank, unsigned count)
      : thread_group(members), rank_in_parent_(rank), count_in_parent_(count) {}

  __device__ unsigned size() const { return thread_group::size(); }
  __device__ unsigned num_threads() const { return size(); }
  __device__ unsigned thread_rank() const { return thread_group::thread_rank(); }
  __device__ unsigned meta_group_rank() const { return rank_in_parent_; }
  __device__ unsigned meta_group_size() const { return count_in_parent_; }

 private:
  unsigned rank_in_parent_, count_in_parent_;
};

class coalesced_group : public subgroup {
 public:
  __device__ explicit coalesced_group(kassay::emulator::Lanes lanes, unsigned rank = 0,
                                      unsigned count = 1)
      : subgroup(thread_group(Kind::lanes, lanes.mask), rank, count) {}

  /// The emulator's own.
  __device__ kassay::emulator::Lanes members() const { return lanes(); }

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
};

template <unsigned Size, bool = (Size > 32)>
class tile_members : public coalesced_group {
 public:
  __device__ tile_members(unsigned rank, unsigned count)
      : coalesced_group(kassay::emulator::Lanes::tile(Size), rank, count) {}

  template <class T>
  __device__ T shfl_xor(T value, unsigned bits) const {
    return lanes().from(thread_rank() ^ bits, value);
  }
};

template <unsigned Size>
class tile_members<Size, true> : public subgroup {
 public:
  __device__ tile_members(unsigned rank, unsigned count)
      : subgroup(thread_group(Kind::warps, Size), rank, count) {}

  /// The emulator's own.
  __device__ static kassay::emulator::Warps members() { return {Size}; }

  template <class T>
  __device__ static T shfl(T value, unsigned source) {
    return members().from(source % Size, value);
  }
  __device__ static int any(int predicate) { return members().meet(predicate != 0) != 0; }
  __device__ static int all(int predicate) { return members().meet(predicate == 0) == 0; }
};

template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_block_tile<Size> {
 public:
  using thread_block_tile<Size>::thread_block_tile;
};

template <unsigned Size>
class thread_block_tile<Size, void> : public tile_members<Size> {
  static_assert(__builtin_popcount(Size) == 1 && Size <= 1024,
                "a tile's size must be a power of two, up to 1024");

 public:
  using tile_members<Size>::tile_members;

  __device__ static constexpr unsigned size() { return Size; }
  __device__ static constexpr unsigned num_threads() { return Size; }
};

/// Only older devices need this.
template <unsigned MostThreads = 1024>
struct block_tile_memory {};

__device__ inline grid_group this_grid() { return {}; }
__device__ inline cluster_group this_cluster() { return {}; }
__device__ inline thread_block this_thread_block() { return {}; }
template <unsigned MostThreads>
__device__ thread_block this_thread_block(block_tile_memory<MostThreads>& /*scratch*/) {
  return {};
}
__device__ inline thread_block_tile<1> this_thread() {
  return {thread_block::thread_rank(), thread_block::size()};
}
__device__ inline coalesced_group coalesced_threads(int line = __builtin_LINE()) {
  return coalesced_group({__activemask(line)});
}

template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return {static_cast<unsigned>(parent.thread_rank() / Size),
          static_cast<unsigned>((parent.size() + Size - 1) / Size)};
}

template <class Label>
__device__ coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  return coalesced_group(
      {kassay::emulator::match_in_warp(parent.lanes().mask, kassay::emulator::to_bits(label))});
}
__device__ inline coalesced_group binary_partition(const coalesced_group& parent, bool side) {
  return coalesced_group({__match_any_sync(parent.lanes().mask, side)}, side, 2);
}

__device__ inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  using kassay::emulator::Lanes;
  if (size > 32 || __builtin_popcount(size) != 1) __trap();
  const unsigned rank = parent.thread_rank() / size, count = (parent.size() + size - 1) / size;
  const bool is_in_warp = parent.kind() == thread_group::Kind::lanes;
  return coalesced_group(
      is_in_warp ? Lanes{__match_any_sync(parent.lanes().mask, rank)} : Lanes::tile(size), rank,
      count);
}

__device__ inline void sync(const thread_group& group, int line = __builtin_LINE()) {
  group.sync(line);
}
__device__ inline void synchronize(const thread_group& group, int line = __builtin_LINE()) {
  group.sync(line);
}

template <class Group>
__device__ auto thread_rank(const Group& group) {
  return group.thread_rank();
}
template <class Group>
__device__ auto group_size(const Group& group) {
  return group.size();
}

template <class Group, class Function, class... Arguments>
__device__ void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}
template <class Group, class Function, class... Arguments>
__device__ auto invoke_one_broadcast(const Group& group, Function&& function,
                                     Arguments&&... arguments) {
  kassay::emulator::Plain<decltype(function(static_cast<Arguments&&>(arguments)...))> result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

}  // namespace cooperative_groups

#endif
