// How values of any scalar type cross between device code and the emulator.
#pragma once

#include <cstdint>
#include <type_traits>

namespace kassay::emulator {

template <class T, class... Allowed>
concept OneOf = (std::is_same_v<T, Allowed> || ...);

/// Keeps an argument out of deduction, so that it converts as for an ordinary function.
template <class T>
using Same = std::enable_if_t<true, T>;

template <class T>
using Plain = std::remove_cv_t<std::remove_reference_t<T>>;

template <class T>
using UnsignedLike = std::conditional_t<
    sizeof(T) == 8, std::uint64_t,
    std::conditional_t<sizeof(T) == 4, std::uint32_t,
                       std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint8_t>>>;

template <class T>
constexpr std::uint64_t to_bits(T value) {
  return __builtin_bit_cast(UnsignedLike<T>, value);
}

template <class T>
constexpr T from_bits(std::uint64_t bits) {
  return __builtin_bit_cast(T, static_cast<UnsignedLike<T>>(bits));
}

/// As the hardware adds: an int wraps round.
template <class T>
constexpr T wrapping_sum(T a, T b) {
  using Sum = std::conditional_t<std::is_same_v<T, int>, unsigned, T>;
  return static_cast<T>(static_cast<Sum>(a) + static_cast<Sum>(b));
}

}  // namespace kassay::emulator
