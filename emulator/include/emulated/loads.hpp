// Loads and stores that choose a cache.
#pragma once

#include <cstddef>
#include <type_traits>

#include "../vector_types.h"
#include "bits.hpp"
#include "keywords.hpp"

namespace kassay::emulator {

template <class T>
concept Loadable = std::is_arithmetic_v<T> ||
                   OneOf<T, char2, char4, uchar2, uchar4, short2, short4, ushort2, ushort4, int2,
                         int4, uint2, uint4, longlong2, ulonglong2, float2, float4, double2>;

/// The read-only cache need not see a write of the same launch, so there must have been none.
__device__ void check_read_only(const void* address, std::size_t size, const char* through);

/// Is checked as a volatile read.
__device__ void load_past_cache(void* value, const void* address, std::size_t size);

/// What the rewriter puts round an element that is read through a __restrict__ pointer to const.
template <class T>
__device__ constexpr T&& read_restricted(T&& element) {
  // Of a struct, only some members may be read.
  if constexpr (Loadable<Plain<T>> && std::is_const_v<std::remove_reference_t<T>>) {
    if (!__builtin_is_constant_evaluated()) {
      check_read_only(const_cast<const Plain<T>*>(&element), sizeof element,
                      "a __restrict__ pointer");
    }
  }
  return static_cast<T&&>(element);
}

}  // namespace kassay::emulator

template <kassay::emulator::Loadable T>
__device__ T __ldg(const T* address) {
  kassay::emulator::check_read_only(address, sizeof(T), "__ldg");
  return *address;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define KASSAY_LOAD(name)                 \
  template <kassay::emulator::Loadable T> \
  __device__ T name(const T* address) {   \
    return *address;                      \
  }
#define KASSAY_LOAD_PAST_CACHE(name)                                  \
  template <kassay::emulator::Loadable T>                             \
  __device__ T name(const T* address) {                               \
    T value{};                                                        \
    kassay::emulator::load_past_cache(&value, address, sizeof value); \
    return value;                                                     \
  }
#define KASSAY_STORE(name)                                            \
  template <kassay::emulator::Loadable T>                             \
  __device__ void name(T* address, kassay::emulator::Same<T> value) { \
    *address = value;                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_LOAD(__ldca)
KASSAY_LOAD(__ldcs)
KASSAY_LOAD(__ldlu)
KASSAY_LOAD_PAST_CACHE(__ldcg)
KASSAY_LOAD_PAST_CACHE(__ldcv)
KASSAY_STORE(__stwb)
KASSAY_STORE(__stcg)
KASSAY_STORE(__stcs)
KASSAY_STORE(__stwt)

#undef KASSAY_STORE
#undef KASSAY_LOAD_PAST_CACHE
#undef KASSAY_LOAD
