// PTX's moves and conversions.
#pragma once

#include <limits>

#include "logic.hpp"

namespace kassay::emulator::ptx {

/// Joins the sources, and cuts the result into `parts`.
template <class T, class... Sources>
__device__ Registers<4> mov(int parts, Sources... sources) {
  constexpr int width = bits_of<T> / sizeof...(Sources);
  u64 whole = 0;
  int place = 0;
  ((whole |= (Register(sources).bits & low_bits(width)) << place, place += width), ...);
  const int part = bits_of<T> / parts;
  return {{whole, shr<u64>(whole, part), shr<u64>(whole, 2 * part), shr<u64>(whole, 3 * part)}};
}

template <class D, class S, Dot... M>
__device__ D cvt(Same<S> a) {
  constexpr bool is_whole =
      has<M...>(Dot::rni) || has<M...>(Dot::rzi) || has<M...>(Dot::rmi) || has<M...>(Dot::rpi);
  constexpr Rounding rounding = rounding_of<M...>;
  const auto element = [a](int i) {
    const auto x = element_of<M...>(a, i);
    return is_whole ? static_cast<decltype(x)>(round_to_whole(x, rounding)) : x;
  };
  if constexpr (std::is_integral_v<D> && std::is_integral_v<S>) {
    const __int128_t x = a, lowest = std::numeric_limits<D>::min(),
                     highest = std::numeric_limits<D>::max();
    return !has<M...>(Dot::sat) ? x : x < lowest ? lowest : x > highest ? highest : x;
  } else if constexpr (std::is_integral_v<D>) {
    return to_integer<D>(element(0), rounding);
  } else if constexpr (!std::is_class_v<D>) {
    return limit<M...>(element_of<M...>(to_real<D, rounding>(element(0))));
  } else if constexpr (std::is_integral_v<S>) {
    return make_narrow<D, M...>([a](int) { return sticky_double(a); });
  } else {
    return make_narrow<D, M...>(element);
  }
}

/// Makes a pair, with `high` in its upper half.
template <class D, class S, Dot... M>
__device__ D cvt(Same<S> high, Same<S> low) {
  return make_narrow<D, M...>([=](int i) { return i == 0 ? low : high; });
}

}  // namespace kassay::emulator::ptx
