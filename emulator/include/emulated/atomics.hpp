// Atomic functions, for exactly the scalar types that CUDA has them for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../vector_types.h"
#include "bits.hpp"
#include "keywords.hpp"

namespace kassay::emulator {

enum class Atomic : std::uint8_t { update, exchange };

/// Checks the access, and returns the old value.
__device__ std::uint64_t begin_atomic(const void* address, std::size_t size, Atomic kind);
__device__ void end_atomic(void* address, std::size_t size, std::uint64_t bits);

template <class T, class Update>
__device__ T update_atomically(T* address, Update update, Atomic kind = Atomic::update) {
  const T old = from_bits<T>(begin_atomic(address, sizeof(T), kind));
  end_atomic(address, sizeof(T), to_bits<T>(update(old)));
  return old;
}

}  // namespace kassay::emulator

inline namespace kassay_emulated {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define KASSAY_ATOMIC(name, result, ...)                                   \
  template <kassay::emulator::OneOf<__VA_ARGS__> T>                        \
  __device__ T name(T* address, std::type_identity_t<T> value) {           \
    return kassay::emulator::update_atomically(                            \
        address, [value]([[maybe_unused]] T old) -> T { return result; }); \
  }
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_ATOMIC(atomicAdd, (old + value), int, unsigned, unsigned long long, float, double)
KASSAY_ATOMIC(atomicSub, (old - value), int, unsigned)
KASSAY_ATOMIC(atomicMin, (value < old ? value : old), int, unsigned, long long, unsigned long long)
KASSAY_ATOMIC(atomicMax, (value > old ? value : old), int, unsigned, long long, unsigned long long)
KASSAY_ATOMIC(atomicInc, (old >= value ? 0 : old + 1), unsigned)
KASSAY_ATOMIC(atomicDec, (old == 0 || old > value ? value : old - 1), unsigned)
KASSAY_ATOMIC(atomicAnd, (old & value), int, unsigned, long long, unsigned long long)
KASSAY_ATOMIC(atomicOr, (old | value), int, unsigned, long long, unsigned long long)
KASSAY_ATOMIC(atomicXor, (old ^ value), int, unsigned, long long, unsigned long long)

#undef KASSAY_ATOMIC

template <kassay::emulator::OneOf<int, unsigned, unsigned long long, float> T>
__device__ T atomicExch(T* address, std::type_identity_t<T> value) {
  return kassay::emulator::update_atomically(
      address, [=](T) { return value; }, kassay::emulator::Atomic::exchange);
}

template <kassay::emulator::OneOf<int, unsigned, unsigned long long, unsigned short> T>
__device__ T atomicCAS(T* address, std::type_identity_t<T> expected,
                       std::type_identity_t<T> value) {
  return kassay::emulator::update_atomically(address,
                                             [=](T old) { return old == expected ? value : old; });
}

/// As on a device, each element is atomic on its own.
__device__ inline float2 atomicAdd(float2* address, float2 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
__device__ inline float4 atomicAdd(float4* address, float4 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y),
          atomicAdd(&address->z, value.z), atomicAdd(&address->w, value.w)};
}

#define KASSAY_SCOPED(name)                                  \
  template <class T, class... Values>                        \
  __device__ T name##_block(T* address, Values... values) {  \
    return name(address, values...);                         \
  }                                                          \
  template <class T, class... Values>                        \
  __device__ T name##_system(T* address, Values... values) { \
    return name(address, values...);                         \
  }

KASSAY_SCOPED(atomicAdd)
KASSAY_SCOPED(atomicSub)
KASSAY_SCOPED(atomicExch)
KASSAY_SCOPED(atomicMin)
KASSAY_SCOPED(atomicMax)
KASSAY_SCOPED(atomicInc)
KASSAY_SCOPED(atomicDec)
KASSAY_SCOPED(atomicAnd)
KASSAY_SCOPED(atomicOr)
KASSAY_SCOPED(atomicXor)
KASSAY_SCOPED(atomicCAS)

#undef KASSAY_SCOPED

}  // namespace kassay_emulated
