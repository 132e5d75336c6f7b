// What the stand-ins for CUB's warp-wide and block-wide collectives share.
#pragma once

#include "../cub/thread/thread_operators.cuh"
#include "lanes.hpp"

namespace kassay::emulator {

/// Has no constructor, so that it can be in shared memory or a union.
template <class T, int Count>
struct Slots {
  alignas(T) unsigned char bytes[Count * sizeof(T)];

  __device__ T& operator[](unsigned i) { return reinterpret_cast<T*>(bytes)[i]; }
};

template <int Size>
class WarpCollective {
  static_assert(Size >= 1 && Size <= 32, "a logical warp has from 1 to 32 threads");

 public:
  struct TempStorage {
    short owner;
  };

  __device__ explicit WarpCollective(TempStorage& storage) : storage_(storage) {}

 protected:
  /// Like CUB, it works by shuffles. It writes the storage so that two warps cannot share that.
  __device__ Lanes begin() const {
    const Lanes lanes = Lanes::tile(Size);
    if (lanes.rank() == 0) storage_.owner = static_cast<short>(thread_in_block());
    return lanes;
  }

 private:
  TempStorage& storage_;
};

/// Each warp leaves one value in the storage, and the block then meets at a barrier.
template <class T, int X, int Y, int Z>
class BlockCollective {
 protected:
  static constexpr int threads = X * Y * Z, warps = (threads + 31) / 32;

 public:
  struct TempStorage {
    Slots<T, warps + 1> slots;
  };

  __device__ BlockCollective() : slots_(own_storage().slots) {}
  __device__ explicit BlockCollective(TempStorage& storage) : slots_(storage.slots) {}

 protected:
  __device__ static int rank() { return static_cast<int>(thread_in_block()); }
  __device__ static int warp() { return rank() / 32; }
  __device__ static Lanes lanes() {
    return {warp() == warps - 1 ? ~0U >> (warps * 32 - threads) : ~0U};
  }

  template <int Count, class Combine>
  __device__ static T fold(const T (&items)[Count], Combine combine) {
    T total = items[0];
    for (int i = 1; i < Count; ++i) total = combine(total, items[i]);
    return total;
  }

  Slots<T, warps + 1>& slots_;

 private:
  __device__ static TempStorage& own_storage() {
    __shared__ TempStorage storage;
    return storage;
  }
};

}  // namespace kassay::emulator
