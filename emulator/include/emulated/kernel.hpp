// The built-in variables, and what the rewriter turns launches, kernels and variables into.
#pragma once

#include <cstddef>
#include <type_traits>
#include <typeinfo>

#include "../cuda_runtime_api.h"
#include "keywords.hpp"

namespace kassay::emulator {

/// No dim3 here: g++ hooks the reads of a constant that has a constructor.
struct Position {
  uint3 thread, block, block_shape, grid_shape;
};

/// Constant as far as one thread can tell, which spares its reads the hooks. The scheduler writes
/// it under another name.
extern __device__ const Position position asm("kassay_emulator_position");

struct Kernel {
  const char* name;
  int max_threads;
  const std::type_info* local_type;  ///< Its mangled name holds the kernel's.
};

constexpr int launch_bounds(int max_threads = 1024, int /*min_blocks*/ = 0,
                            int /*max_cluster*/ = 0) {
  return max_threads;
}

/// One thread's work, with the kernel's arguments.
struct Body {
  void (*run)(const void* closure);
  const void* closure;
  std::size_t closure_size;
};

/// Takes what stands between <<< and >>>, for the kernel that is called next.
void configure(dim3 grid, dim3 block, std::size_t shared_bytes = 0, cudaStream_t stream = nullptr);

/// True if the kernel was called only to learn which one it is, and so has no arguments.
bool answer_query(const Kernel& kernel);

void launch(const Kernel& kernel, const Body& body);

/// Flattened because g++ does not hook a struct that a real call takes or returns by value.
template <class Closure>
[[gnu::flatten]] void run_thread(const void* closure) {
  Closure own_arguments = *static_cast<const Closure*>(closure);
  own_arguments();
}

/// A second copy of the kernel, in which g++ fuses multiplies and adds much as nvcc does.
template <class Closure>
#ifndef __clang__
[[gnu::optimize("fp-contract=fast", "expensive-optimizations")]]
#endif
#ifdef __x86_64__
[[gnu::target("fma")]]
#endif
[[gnu::flatten]] void
run_fused_thread(const void* closure) {
  Closure own_arguments = *static_cast<const Closure*>(closure);
  own_arguments();
}

/// Whether the variation has this kernel fuse.
bool fuses(const Kernel& kernel);

template <class Closure>
void launch(const Kernel& kernel, const Closure& closure) {
  const auto run = fuses(kernel) ? run_fused_thread<Closure> : run_thread<Closure>;
  launch(kernel, Body{run, &closure, sizeof closure});
}

/// Takes the place of each asm statement, so that only one that is used is refused.
[[gnu::error("the emulator does not support inline PTX")]] void inline_ptx();

enum class Space { global, constant, shared, pinned, managed };

bool register_variable(Space space, const char* name, const volatile void* data, std::size_t size);

/// An access this close to a shared variable is an overrun of it.
inline constexpr std::size_t shared_margin = 65536;

template <std::size_t Length>
struct VariableName {
  char text[Length] = {};

  constexpr VariableName(const char (&name)[Length]) {
    for (std::size_t i = 0; i < Length; ++i) text[i] = name[i];
  }
};

/// The home of a __shared__ variable. `Declaration` is a struct that is unique to where it stands.
template <class Declaration, class T, VariableName Name>
class SharedVariable {
 public:
  static constexpr T& get() {
    static_cast<void>(&registered_);  // Instantiates it.
    return storage_.value;
  }

 private:
  struct Storage {
    char before[shared_margin];
    alignas(Declaration) T value;
    char after[shared_margin];
  };
  static inline Storage storage_;
  static inline const bool registered_ =
      register_variable(Space::shared, Name.text, &storage_.value, sizeof(T));
};

/// Every extern __shared__ array starts `shared_margin` bytes into this.
extern char dynamic_shared_storage[];

template <class Array>
using Unbounded = std::remove_extent_t<Array>[];

}  // namespace kassay::emulator

inline namespace kassay_emulated {

#ifdef __CUDA__
extern __device__ const uint3 threadIdx, blockIdx;
extern __device__ const dim3 blockDim, gridDim;
#else
inline constexpr const uint3& threadIdx = kassay::emulator::position.thread;
inline constexpr const uint3& blockIdx = kassay::emulator::position.block;
inline constexpr const uint3& blockDim = kassay::emulator::position.block_shape;
inline constexpr const uint3& gridDim = kassay::emulator::position.grid_shape;
#endif

inline const int warpSize = 32;

/// A fake clock, which leaps at each read so that a spin with a timeout soon ends.
__device__ long long clock64();
__device__ void __nanosleep(unsigned nanoseconds);

[[noreturn]] __device__ void __trap();

}  // namespace kassay_emulated

#ifdef __CUDA__
// Clang turns <<< >>> into one of these, depending on the toolkit that it finds.
extern "C" unsigned cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
#endif
