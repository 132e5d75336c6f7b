// The built-in variables, and what the rewriter turns launches, kernels and variables into.
#pragma once

#include <cstddef>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "../cuda_runtime_api.h"
#include "coverage.hpp"
#include "keywords.hpp"
#include "loops.hpp"

namespace kassay::emulator {

/// No dim3 here: g++ hooks the reads of a constant that has a constructor.
struct Position {
  uint3 thread, block, block_shape, grid_shape, cluster_shape;
};

struct alignas(64) Arguments {
  unsigned char bytes[32768];
};

/// Constant as far as one thread can tell, which spares their reads the hooks. The scheduler writes
/// them under other names.
extern __device__ const Position position asm("kassay_emulator_position");
extern const Arguments arguments asm("kassay_emulator_arguments");

/// As in 900.
#ifdef __CUDA_ARCH__
constexpr int architecture = __CUDA_ARCH__;
#else
constexpr int architecture = 0;
#endif

struct Kernel {
  const char* name;
  int max_threads;
  uint3 cluster_shape;  ///< Zeros, unless the kernel states it.
  int architecture;
  const std::type_info* local_type;  ///< Its mangled name holds the kernel's.
  /// Calls the kernel, given the address of each argument. Null if that cannot be done.
  void (*call)(const void* function, void** arguments);
};

constexpr int launch_bounds(int max_threads = 1024, int /*min_blocks*/ = 0,
                            int /*max_cluster*/ = 0) {
  return max_threads;
}

constexpr uint3 cluster_dimensions(unsigned x = 0, unsigned y = 1, unsigned z = 1) {
  return x == 0 ? uint3{} : uint3{x, y, z};
}

template <class Function>
struct Unpack {
  static constexpr std::nullptr_t call = nullptr;
};

template <class... Parameter>
struct Unpack<void(Parameter...)> {
  static void call(const void* function, void** addresses) {
    call_with(function, addresses, std::index_sequence_for<Parameter...>());
  }

  template <std::size_t... I>
  static void call_with(const void* function, [[maybe_unused]] void** addresses,
                        std::index_sequence<I...>) {
    reinterpret_cast<void (*)(Parameter...)>(const_cast<void*>(function))(
        static_cast<Parameter>(*static_cast<std::remove_reference_t<Parameter>*>(addresses[I]))...);
  }
};

/// One thread's work, with the kernel's arguments. `run` finds them in `arguments`.
struct Body {
  void (*run)();
  const void* closure;
  std::size_t closure_size;
};

/// Takes what stands between <<< and >>>, for the kernel that is called next.
void configure(dim3 grid, dim3 block, std::size_t shared_bytes = 0, cudaStream_t stream = nullptr);

/// Keeps other host threads out of the emulator during the call of a kernel.
struct KernelCall {
  explicit KernelCall(const Kernel& kernel);
  KernelCall(const KernelCall&) = delete;
  ~KernelCall();

  /// The kernel was called only to learn which one it is, and so has no arguments.
  bool is_query;
};

void launch(const Kernel& kernel, const Body& body);

/// Each thread gets its own copy of the arguments' bytes, with no constructor or destructor.
template <class Closure>
[[gnu::always_inline]] inline void call_with_arguments() {
  struct alignas(Closure) Bytes {
    unsigned char bytes[sizeof(Closure)];
  };
  using Copy = std::conditional_t<std::is_trivially_copy_constructible_v<Closure>, Closure, Bytes>;
  Copy own = reinterpret_cast<const Copy&>(arguments);
  reinterpret_cast<Closure&>(own)();
}

/// Flattened because g++ does not hook a struct that a real call takes or returns by value.
template <class Closure>
[[gnu::flatten]] void run_thread() {
  call_with_arguments<Closure>();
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
run_fused_thread() {
  call_with_arguments<Closure>();
}

/// Whether the variation has this kernel fuse.
bool fuses(const Kernel& kernel);

template <class Closure>
void launch(const Kernel& kernel, const Closure& closure) {
  static_assert(sizeof closure <= sizeof arguments, "a kernel's arguments are limited to 32 KiB");
  auto run = run_thread<Closure>;
#ifdef KASSAY_VARIES_FUSING
  if (fuses(kernel)) run = run_fused_thread<Closure>;
#endif
  launch(kernel, Body{run, &closure, sizeof closure});
}

enum class Space { global, constant, shared, pinned, managed };

/// Has one address in the two passes of a file.
#ifdef __CUDA_ARCH__
[[gnu::used]] static char this_file asm("kassay_this_file");
#else
extern char this_file asm("kassay_this_file");
#endif

/// `alignment` is that of its type, if it has one.
void register_variable(Space space, const char* name, const volatile void* data, std::size_t size,
                       std::size_t alignment = 0, const void* file = nullptr);

/// As with nvcc, host code has its own copy of a device variable, by which it names that.
void register_shadow(const char* name, const volatile void* shadow, const void* file);

/// For a comment such as `// kassay: accept race`.
void accept_comment(const char* kind, const char* file, int line);

/// An access this close to a shared variable is an overrun of it.
inline constexpr std::size_t shared_margin = 65536;

/// The home of a __shared__ variable. `Name` is a struct that is unique to where it stands.
template <class Name, class T, std::size_t Alignment>
class SharedVariable {
 public:
  static constexpr T& get() {
    static_cast<void>(&registration_);  // Instantiates it.
    return storage_.value;
  }

 private:
  struct Storage {
    constexpr Storage() : before(), none(), after() {}
    ~Storage() {}

    char before[shared_margin];
    union {
      char none;
      alignas(Alignment < 16 ? 16 : Alignment) T value;
    };
    char after[shared_margin];
  };
  struct Registration {
#ifdef __CUDA_ARCH__
    Registration() {
      register_variable(Space::shared, Name::text(), __builtin_addressof(storage_.value), sizeof(T),
                        alignof(T));
    }
#endif
  };

  static inline Storage storage_;
  [[gnu::init_priority(101)]] static inline Registration registration_;
};

/// Every extern __shared__ array starts `shared_margin` bytes into this.
extern char dynamic_shared_storage[];

template <class T>
using Unbounded = std::conditional_t<std::is_array_v<T>, std::remove_extent_t<T>[], T>;

}  // namespace kassay::emulator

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
__device__ long long clock64() asm("kassay_clock64");
__device__ void __nanosleep(unsigned nanoseconds) asm("kassay_nanosleep");

[[noreturn]] __device__ void __trap() asm("kassay_trap");

#ifdef __CUDA__
// Clang turns <<< >>> into one of these, depending on the toolkit that it finds.
extern "C" unsigned cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
#endif
