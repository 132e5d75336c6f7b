// Atomic functions, for exactly the scalar types that CUDA has them for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../vector_types.h"
#include "bits.hpp"
#include "keywords.hpp"

namespace kassay::emulator {

enum class Atomic : std::uint8_t { update, exchange, compare };

/// The threads for which an operation is atomic. With one device, the system is that device.
enum class Scope : std::uint8_t { block, device };

/// Checks the access, and returns the old value.
__device__ std::uint64_t begin_atomic(const void* address, std::size_t size, Atomic kind,
                                      Scope scope);
__device__ void end_atomic(void* address, std::size_t size, Atomic kind, std::uint64_t bits);

template <class T, class Update>
__device__ T update_atomically(T* address, Atomic kind, Scope scope, Update update) {
  const T old = from_bits<T>(begin_atomic(address, sizeof(T), kind, scope));
  end_atomic(address, sizeof(T), kind, to_bits<T>(update(old)));
  return old;
}

}  // namespace kassay::emulator

// NOLINTBEGIN(bugprone-macro-parentheses)
#define KASSAY_ATOMIC(name, scope, kind, result, ...)                                  \
  template <kassay::emulator::OneOf<__VA_ARGS__> T>                                    \
  __device__ T name(T* address, kassay::emulator::Same<T> value) {                     \
    using namespace kassay::emulator;                                                  \
    return update_atomically(address, Atomic::kind, Scope::scope,                      \
                             [value]([[maybe_unused]] T old) -> T { return result; }); \
  }
#define KASSAY_COMPARE(name, scope)                                                       \
  template <kassay::emulator::OneOf<int, unsigned, unsigned long long, unsigned short> T> \
  __device__ T name(T* address, kassay::emulator::Same<T> expected,                       \
                    kassay::emulator::Same<T> value) {                                    \
    using namespace kassay::emulator;                                                     \
    return update_atomically(address, Atomic::compare, Scope::scope,                      \
                             [=](T old) { return old == expected ? value : old; });       \
  }
// As on a device, each element of a vector is atomic on its own.
#define KASSAY_VECTOR_ADD(name)                                                                 \
  __device__ inline float2 name(float2* address, float2 value) {                                \
    return {name(&address->x, value.x), name(&address->y, value.y)};                            \
  }                                                                                             \
  __device__ inline float4 name(float4* address, float4 value) {                                \
    return {name(&address->x, value.x), name(&address->y, value.y), name(&address->z, value.z), \
            name(&address->w, value.w)};                                                        \
  }
#define KASSAY_SCOPES(name, ...)                  \
  KASSAY_ATOMIC(name, device, __VA_ARGS__)        \
  KASSAY_ATOMIC(name##_block, block, __VA_ARGS__) \
  KASSAY_ATOMIC(name##_system, device, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_SCOPES(atomicAdd, update, kassay::emulator::wrapping_sum(old, value), int, unsigned,
              unsigned long long, float, double)
KASSAY_SCOPES(atomicSub, update, (static_cast<unsigned>(old) - value), int, unsigned)
KASSAY_SCOPES(atomicExch, exchange, value, int, unsigned, unsigned long long, float)
KASSAY_SCOPES(atomicMin, update, (value < old ? value : old), int, unsigned, long long,
              unsigned long long)
KASSAY_SCOPES(atomicMax, update, (value > old ? value : old), int, unsigned, long long,
              unsigned long long)
KASSAY_SCOPES(atomicInc, update, (old >= value ? 0 : old + 1), unsigned)
KASSAY_SCOPES(atomicDec, update, (old == 0 || old > value ? value : old - 1), unsigned)
KASSAY_SCOPES(atomicAnd, update, (old & value), int, unsigned, long long, unsigned long long)
KASSAY_SCOPES(atomicOr, update, (old | value), int, unsigned, long long, unsigned long long)
KASSAY_SCOPES(atomicXor, update, (old ^ value), int, unsigned, long long, unsigned long long)
KASSAY_COMPARE(atomicCAS, device)
KASSAY_COMPARE(atomicCAS_block, block)
KASSAY_COMPARE(atomicCAS_system, device)
KASSAY_VECTOR_ADD(atomicAdd)
KASSAY_VECTOR_ADD(atomicAdd_block)
KASSAY_VECTOR_ADD(atomicAdd_system)

#undef KASSAY_SCOPES
#undef KASSAY_VECTOR_ADD
#undef KASSAY_COMPARE
#undef KASSAY_ATOMIC
