// PTX's arithmetic. Integers wrap round.
#pragma once

#include "../intrinsics.hpp"
#include "../lanes.hpp"
#include "registers.hpp"

namespace kassay::emulator::ptx {

// The carry flag lasts from one asm statement to the next.
__device__ bool carry_of(unsigned thread);
__device__ void set_carry(unsigned thread, bool carry);

template <class T>
inline constexpr int bits_of = 8 * sizeof(T);

/// Holds any sum or product of two values.
template <class T>
using Wide =
    std::conditional_t<std::is_signed_v<T>, std::conditional_t<sizeof(T) == 8, __int128_t, s64>,
                       std::conditional_t<sizeof(T) == 8, __uint128_t, u64>>;

/// Applies an operation to reals, or to each half of pairs.
template <class T, Dot... M, class Operation, class... Operands>
__device__ T real(Operation operation, Operands... operands) {
  if constexpr (std::is_class_v<T>) {
    return make_narrow<T, M...>(
        [&](int i) { return operation(double{element_of<M...>(as<T>(operands), i)}...); });
  } else {
    return limit<M...>(element_of<M...>(
        round_once<rounding_of<M...>>(operation, element_of<M...>(as<T>(operands))...)));
  }
}

template <class T, Dot... M>
__device__ T fma(Same<T> a, Same<T> b, Same<T> c) {
  if constexpr (std::is_class_v<T>) {
    return real<T, M...>([](double x, double y, double z) { return sticky_fma(x, y, z); }, a, b, c);
  } else {
    return real<T, M...>(Fused{}, a, b, c);
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define KASSAY_OF_REAL(name, result)                                       \
  template <class T, Dot... M>                                             \
  __device__ T name(Same<T> a) {                                           \
    return real<T, M...>([](auto x) -> decltype(x) { return result; }, a); \
  }
// NOLINTEND(bugprone-macro-parentheses)
KASSAY_OF_REAL(rsqrt, 1 / __builtin_sqrt(x))
KASSAY_OF_REAL(sine, __builtin_sin(x))
KASSAY_OF_REAL(cosine, __builtin_cos(x))
KASSAY_OF_REAL(lg2, __builtin_log2(x))
KASSAY_OF_REAL(ex2, __builtin_exp2(x))
KASSAY_OF_REAL(tanh, __builtin_tanh(x))
KASSAY_OF_REAL(negate, -x)
KASSAY_OF_REAL(magnitude, __builtin_fabs(x))
#undef KASSAY_OF_REAL

/// With `sign` -1, the minimum.
template <class T, Dot... M>
__device__ T extreme(int sign, Same<T> a, Same<T> b) {
  if constexpr (std::is_integral_v<T>) {
    return limit<M...>((a > b) == (sign > 0) ? a : b);
  } else {
    const auto choose = [sign](auto x, auto y) {
      return has<M...>(Dot::NaN) && __builtin_isunordered(x, y) ? x + y : extreme_of(sign, x, y);
    };
    return real<T, M...>(choose, a, b);
  }
}

template <class T, Dot... M>
__device__ T add(Same<T> a, Same<T> b, bool carry = false) {
  using Bits = UnsignedLike<T>;
  if constexpr (has<M...>(Dot::sat)) return clamp_to<T>(s64{a} + b);
  const Wide<Bits> sum = Wide<Bits>{as<Bits>(a)} + as<Bits>(b) + carry;
  if constexpr (has<M...>(Dot::cc)) set_carry(thread_in_block(), sum >> bits_of<T> != 0);
  return sum;
}

template <class T, Dot... M>
__device__ T sub(Same<T> a, Same<T> b, bool borrow = false) {
  using Bits = UnsignedLike<T>;
  if constexpr (has<M...>(Dot::sat)) return clamp_to<T>(s64{a} - b);
  const Wide<Bits> difference = Wide<Bits>{as<Bits>(a)} - as<Bits>(b) - borrow;
  if constexpr (has<M...>(Dot::cc)) set_carry(thread_in_block(), difference >> bits_of<T> != 0);
  return difference;
}

__device__ inline bool carry() { return carry_of(thread_in_block()); }

template <class T, Dot... M>
__device__ auto mul(Same<T> a, Same<T> b) {
  const Wide<T> product = Wide<T>{a} * b;
  if constexpr (has<M...>(Dot::wide)) {
    return product;
  } else {
    return static_cast<T>(product >> (has<M...>(Dot::hi) ? bits_of<T> : 0));
  }
}

template <class T, Dot... M>
__device__ auto mad(Same<T> a, Same<T> b, Register c, bool carry = false) {
  const auto product = mul<T, M...>(a, b);
  return add<std::remove_const_t<decltype(product)>, M...>(product, c, carry);
}

template <class T, Dot... M>
__device__ T mad24(Same<T> a, Same<T> b, Same<T> c) {
  const Wide<T> product = Wide<T>{as<T>(a << 8) >> 8} * (as<T>(b << 8) >> 8);
  return add<T>(product >> (has<M...>(Dot::hi) ? 16 : 0), c);
}

/// PTX leaves a division by zero unspecified, and it does not trap.
template <class T>
__device__ T divide(Same<T> a, Same<T> b) {
  return b == 0 ? as<T>(unset()) : static_cast<T>(Wide<T>{a} / b);
}
template <class T>
__device__ T remainder(Same<T> a, Same<T> b) {
  return b == 0 ? as<T>(unset()) : static_cast<T>(Wide<T>{a} % b);
}

template <class T>
__device__ T sad(Same<T> a, Same<T> b, Same<T> c) {
  return add<T>(a < b ? sub<T>(b, a) : sub<T>(a, b), c);
}

template <class Word, class Signed>
using PartOf = std::conditional_t<std::is_signed_v<Word>, Signed, std::make_unsigned_t<Signed>>;

template <class A, class B>
__device__ u32 dp4a(u32 a, u32 b, u32 c) {
  return dot_product<PartOf<A, s8>, PartOf<B, s8>>(a, b, c);
}
template <class A, class B, Dot... M>
__device__ u32 dp2a(u32 a, u32 b, u32 c) {
  return dot_product<PartOf<A, s16>, PartOf<B, s8>>(a, b >> (has<M...>(Dot::hi) ? 16 : 0), c);
}

}  // namespace kassay::emulator::ptx
