// PTX's loads, stores, atomics and fences. A release is a fence and then the access, and an acquire
// is the access and then a fence.
#pragma once

#include "../addresses.hpp"
#include "../atomics.hpp"
#include "../cooperation.hpp"
#include "../loads.hpp"
#include "arithmetic.hpp"

namespace kassay::emulator::ptx {

template <Dot... M>
__device__ void* pointer(u64 address) {
  return has<M...>(Dot::shared) ? from_shared_address(address) : reinterpret_cast<void*>(address);
}

/// From a generic address to one in the space.
template <Dot... M>
__device__ u64 address(const void* generic) {
  return has<M...>(Dot::shared) ? to_shared_address(generic) : reinterpret_cast<u64>(generic);
}

template <Dot... M>
__device__ bool isspacep(const void* generic) {
  return window_of(generic) == (has<M...>(Dot::shared)   ? Window::shared
                                : has<M...>(Dot::local)  ? Window::local
                                : has<M...>(Dot::const_) ? Window::constant
                                                         : Window::global);
}

template <Dot... M>
inline constexpr Scope scope_of = has<M...>(Dot::cta) ? Scope::block : Scope::device;

template <Dot... M>
__device__ void fence() {
  emulator::fence(scope_of<M...> == Scope::device);
}

template <Dot... M>
__device__ void fence_for(Dot order) {
  if (has<M...>(order) || has<M...>(Dot::acq_rel)) fence<M...>();
}

template <Dot... M>
inline constexpr int length_of = has<M...>(Dot::v4)   ? 4
                                 : has<M...>(Dot::v2) ? 2
                                                      : 1;

template <class T, int Length>
struct alignas(Length * sizeof(T)) Vector {
  T at[Length];
};

template <class T, Dot... M>
__device__ Registers<length_of<M...>> ld(u64 address) {
  using Value = Vector<T, length_of<M...>>;
  const auto* const source = static_cast<const Value*>(pointer<M...>(address));
  Value value;
  if constexpr (has<M...>(Dot::nc)) {
    check_read_only(source, sizeof value, "ld.global.nc");
    value = *source;
  } else if constexpr (has<M...>(Dot::volatile_) || has<M...>(Dot::relaxed) ||
                       has<M...>(Dot::acquire) || has<M...>(Dot::cg) || has<M...>(Dot::cv)) {
    load_past_cache(&value, source, sizeof value);
  } else {
    value = *source;
  }
  fence_for<M...>(Dot::acquire);
  Registers<length_of<M...>> result;
  for (int i = 0; i < length_of<M...>; ++i) result.at[i] = value.at[i];
  return result;
}

template <class T, Dot... M, class... Elements>
__device__ void st(u64 address, Elements... elements) {
  using Value = Vector<T, length_of<M...>>;
  auto* const target = static_cast<Value*>(pointer<M...>(address));
  const Value value{{as<T>(elements)...}};
  fence_for<M...>(Dot::release);
  if constexpr (has<M...>(Dot::volatile_) || has<M...>(Dot::relaxed) || has<M...>(Dot::release)) {
    store_past_cache(target, &value, sizeof value, scope_of<M...>);
  } else {
    *target = value;
  }
}

template <class T, Dot... M>
__device__ T updated(T old, T a, [[maybe_unused]] T b) {
  if constexpr (has<M...>(Dot::min) || has<M...>(Dot::max)) {
    return extreme<T>(has<M...>(Dot::min) ? -1 : 1, old, a);
  } else if constexpr (!std::is_integral_v<T>) {
    return real<T>(Sum{}, old, a);
  } else {
    if (has<M...>(Dot::and_)) return old & a;
    if (has<M...>(Dot::or_)) return old | a;
    if (has<M...>(Dot::xor_)) return old ^ a;
    if (has<M...>(Dot::inc)) return old >= a ? 0 : old + 1;
    if (has<M...>(Dot::dec)) return old == 0 || old > a ? a : old - 1;
    if (has<M...>(Dot::cas)) return old == a ? b : old;
    return has<M...>(Dot::exch) ? a : add<T>(old, a);
  }
}

template <class T, Dot... M>
__device__ T atom(u64 address, Same<T> a, Same<T> b = {}) {
  constexpr Atomic kind = has<M...>(Dot::cas)    ? Atomic::compare
                          : has<M...>(Dot::exch) ? Atomic::exchange
                                                 : Atomic::update;
  fence_for<M...>(Dot::release);
  const T old = update_atomically(static_cast<T*>(pointer<M...>(address)), kind, scope_of<M...>,
                                  [=](T old) { return updated<T, M...>(old, a, b); });
  fence_for<M...>(Dot::acquire);
  return old;
}

}  // namespace kassay::emulator::ptx
