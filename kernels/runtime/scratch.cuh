// Temporary device memory that a context keeps between calls.
#pragma once

#include <utility>

#include "kernels/runtime/check.cuh"

namespace kassay::cuda {

class Scratch {
 public:
  explicit Scratch(int /*slot*/) {}
  Scratch(const Scratch&) = delete;
  ~Scratch() { cudaFree(data_); }

  void* at_least(std::size_t bytes) {
    if (bytes > capacity_) {
      check(cudaFree(std::exchange(data_, nullptr)));
      // The first request is met exactly, so that the emulator sees an overrun. One that grows is
      // likely to grow again.
      const std::size_t capacity = std::exchange(capacity_, 0) == 0 ? bytes : bytes + bytes / 4;
      check(cudaMalloc(&data_, capacity));
      capacity_ = capacity;
    }
    return data_;
  }

 private:
  void* data_ = nullptr;
  std::size_t capacity_ = 0;
};

/// `count` elements that hold anything, valid until the next request for this type and slot.
template <class T>
View<T> scratch(Context& context, Index count, int slot = 0) {
  struct Typed : Scratch {
    using Scratch::Scratch;
  };
  return {static_cast<T*>(context.cached<Typed>(slot).at_least(count * sizeof(T))), {count}};
}

}  // namespace kassay::cuda
