// PTX's comparisons and its operations on bits.
#pragma once

#include "arithmetic.hpp"

namespace kassay::emulator::ptx {

template <class T, Dot... M>
__device__ bool compare(Same<T> left, Same<T> right) {
  const auto a = element_of<M...>(left), b = element_of<M...>(right);
  const auto any = [](auto... wanted) { return (has<M...>(wanted) || ...); };
  if (a < b)
    return any(Dot::lt, Dot::le, Dot::ne, Dot::lo, Dot::ls, Dot::ltu, Dot::leu, Dot::neu, Dot::num);
  if (a > b)
    return any(Dot::gt, Dot::ge, Dot::ne, Dot::hi, Dot::hs, Dot::gtu, Dot::geu, Dot::neu, Dot::num);
  if (a == b)
    return any(Dot::eq, Dot::le, Dot::ge, Dot::ls, Dot::hs, Dot::equ, Dot::leu, Dot::geu, Dot::num);
  return any(Dot::equ, Dot::neu, Dot::ltu, Dot::leu, Dot::gtu, Dot::geu, Dot::nan);
}

/// The comparison and its opposite, each combined with `c`.
template <class T, Dot... M>
__device__ Registers<2> setp(Same<T> a, Same<T> b, bool c = true) {
  const auto combine = [c](bool x) {
    return has<M...>(Dot::or_) ? x || c : has<M...>(Dot::xor_) ? x != c : x && c;
  };
  const bool holds = compare<T, M...>(a, b);
  return {{combine(holds), combine(!holds)}};
}

template <class Result, class T, Dot... M>
__device__ Result set(Same<T> a, Same<T> b, bool c = true) {
  if (!as<bool>(setp<T, M...>(a, b, c).at[0])) return 0;
  return static_cast<Result>(std::is_integral_v<Result> ? -1 : 1);
}

template <class T, class Test, Dot... M>
__device__ T slct(Same<T> a, Same<T> b, Same<Test> c) {
  return element_of<M...>(c) >= 0 ? a : b;
}

/// Zero counts as normal.
template <class T, Dot Test>
__device__ bool testp(Same<T> a) {
  const bool is_normal = __builtin_isnormal(a) || a == 0;
  switch (Test) {
    case Dot::finite:
      return __builtin_isfinite(a);
    case Dot::infinite:
      return __builtin_isinf(a);
    case Dot::number:
      return !__builtin_isnan(a);
    case Dot::notanumber:
      return __builtin_isnan(a);
    case Dot::normal:
      return is_normal;
    default:
      return __builtin_isfinite(a) && !is_normal;
  }
}

template <class T>
__device__ T shl(Same<T> a, u32 count) {
  return count < bits_of<T> ? to_bits(a) << count : 0;
}
template <class T>
__device__ T shr(Same<T> a, u32 count) {
  return count < bits_of<T> ? a >> count : a >> (bits_of<T> - 1) >> 1;
}

template <Dot... M>
__device__ u32 shf(u32 low, u32 high, u32 count) {
  if (!has<M...>(Dot::clamp)) count %= 32;
  return has<M...>(Dot::l) ? __funnelshift_lc(low, high, count)
                           : __funnelshift_rc(low, high, count);
}

__device__ inline u64 low_bits(u32 count) { return shl<u64>(1, count) - 1; }

template <class T>
__device__ T bfe(Same<T> a, u8 place, u8 length) {
  if (length == 0) return 0;
  const u32 spare = length < bits_of<T> ? bits_of<T> - length : 0;
  return shr<T>(shl<T>(shr<T>(a, place), spare), spare);
}

template <class T>
__device__ T bfi(Same<T> field, Same<T> base, u8 place, u8 length) {
  const T mask = shl<T>(low_bits(length), place);
  return (base & ~mask) | (shl<T>(field, place) & mask);
}

template <Dot... M>
__device__ u32 bmsk(u32 place, u32 length) {
  return has<M...>(Dot::clamp) ? shl<u32>(low_bits(length), place)
                               : low_bits(length % 32) << place % 32;
}

/// The highest bit that differs from the sign.
template <class T, Dot... M>
__device__ u32 bfind(Same<T> a) {
  const u64 bits = to_bits<T>(a > 0 || a == 0 ? a : ~a);
  if (bits == 0) return ~0U;
  const u32 place = 63 - __builtin_clzll(bits);
  return has<M...>(Dot::shiftamt) ? bits_of<T> - 1 - place : place;
}

template <class T>
__device__ u32 clz(Same<T> a) {
  return __clzll(a) - (64 - bits_of<T>);
}
template <class T>
__device__ T brev(Same<T> a) {
  return __brevll(a) >> (64 - bits_of<T>);
}

/// A choice whose top bit is set takes the sign of its byte.
__device__ inline u32 prmt(u32 low, u32 high, u32 choices) {
  u32 word = __byte_perm(low, high, choices);
  for (int byte = 0; byte < 4; ++byte) {
    if ((choices >> 4 * byte & 8) == 0) continue;
    word = bfi<u32>(bfe<s32>(word, 8 * byte + 7, 1), word, 8 * byte, 8);
  }
  return word;
}

__device__ inline u32 lop3(u32 a, u32 b, u32 c, u32 table) {
  u32 word = 0;
  for (int row = 0; row < 8; ++row) {
    if ((table >> row & 1) != 0)
      word |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  }
  return word;
}

}  // namespace kassay::emulator::ptx
