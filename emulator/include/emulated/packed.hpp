// Intrinsics on the bytes or halves of a word, and dot products of them.
#pragma once

#include <cstdint>
#include <limits>

#include "../vector_types.h"
#include "bits.hpp"
#include "keywords.hpp"

namespace kassay::emulator {

template <class Part>
constexpr long long part_of(unsigned word, unsigned i) {
  return static_cast<Part>(word >> (i * 8 * sizeof(Part)));
}

template <class Part>
constexpr long long clamp_to(long long x) {
  using Limits = std::numeric_limits<Part>;
  return x < Limits::min() ? Limits::min() : x > Limits::max() ? Limits::max() : x;
}

/// Each operation takes parts of up to three words. Its result wraps round.
enum class OnParts : std::uint8_t {
  add,
  add_clamped,
  sub,
  sub_clamped,
  distance,
  distance_clamped,
  average,
  half_sum,
  max,
  min,
  add_max,
  add_min,
  max3,
  min3,
  eq,
  ne,
  ge,
  gt,
  le,
  lt,
};

template <class Part>
constexpr long long on_part(OnParts operation, long long a, long long b, long long c) {
  const long long high = a > b ? a : b, low = a > b ? b : a, sum = part_of<Part>(a + b, 0);
  switch (operation) {
    case OnParts::add:
      return a + b;
    case OnParts::add_clamped:
      return clamp_to<Part>(a + b);
    case OnParts::sub:
      return a - b;
    case OnParts::sub_clamped:
      return clamp_to<Part>(a - b);
    case OnParts::distance:
      return high - low;
    case OnParts::distance_clamped:
      return clamp_to<Part>(high - low);
    case OnParts::average:
      return (a + b + (a + b >= 0)) >> 1;
    case OnParts::half_sum:
      return (a + b) >> 1;
    case OnParts::max:
      return high;
    case OnParts::min:
      return low;
    case OnParts::add_max:
      return sum > c ? sum : c;
    case OnParts::add_min:
      return sum < c ? sum : c;
    case OnParts::max3:
      return high > c ? high : c;
    case OnParts::min3:
      return low < c ? low : c;
    case OnParts::eq:
      return a == b;
    case OnParts::ne:
      return a != b;
    case OnParts::ge:
      return a >= b;
    case OnParts::gt:
      return a > b;
    case OnParts::le:
      return a <= b;
    case OnParts::lt:
      return a < b;
  }
  return 0;
}

template <class Part>
constexpr unsigned on_parts(OnParts operation, unsigned a, unsigned b, unsigned c = 0) {
  unsigned word = 0;
  for (unsigned i = 0; i < 4 / sizeof(Part); ++i) {
    const auto part = static_cast<UnsignedLike<Part>>(
        on_part<Part>(operation, part_of<Part>(a, i), part_of<Part>(b, i), part_of<Part>(c, i)));
    word |= unsigned{part} << (i * 8 * sizeof(Part));
  }
  return word;
}

template <class A, class B>
constexpr unsigned dot_product(unsigned a, unsigned b, unsigned sum) {
  for (unsigned i = 0; i < 4 / sizeof(A); ++i) sum += part_of<A>(a, i) * part_of<B>(b, i);
  return sum;
}

}  // namespace kassay::emulator

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define KASSAY_ON(Part, operation, ...) \
  kassay::emulator::on_parts<std::Part>(kassay::emulator::OnParts::operation, __VA_ARGS__)
#define KASSAY_UNARY(name, Part, operation) \
  __device__ inline unsigned name(unsigned a) { return KASSAY_ON(Part, operation, 0, a); }
#define KASSAY_BINARY(name, Part, operation)                \
  __device__ inline unsigned name(unsigned a, unsigned b) { \
    return KASSAY_ON(Part, operation, a, b);                \
  }
#define KASSAY_COMPARISON(name, Part, operation, ones)              \
  KASSAY_BINARY(__vset##name, Part, operation)                      \
  __device__ inline unsigned __vcmp##name(unsigned a, unsigned b) { \
    return __vset##name(a, b) * ones;                               \
  }
#define KASSAY_BY_SIGN(sign, count, Part, Unsigned, ones, one_each)        \
  KASSAY_BINARY(__vabsdiff##sign##count, Part, distance)                   \
  KASSAY_BINARY(__vadd##sign##s##count, Part, add_clamped)                 \
  KASSAY_BINARY(__vsub##sign##s##count, Part, sub_clamped)                 \
  KASSAY_BINARY(__vavg##sign##count, Part, average)                        \
  KASSAY_BINARY(__vmax##sign##count, Part, max)                            \
  KASSAY_BINARY(__vmin##sign##count, Part, min)                            \
  KASSAY_COMPARISON(ge##sign##count, Part, ge, ones)                       \
  KASSAY_COMPARISON(gt##sign##count, Part, gt, ones)                       \
  KASSAY_COMPARISON(le##sign##count, Part, le, ones)                       \
  KASSAY_COMPARISON(lt##sign##count, Part, lt, ones)                       \
  __device__ inline unsigned __vsad##sign##count(unsigned a, unsigned b) { \
    return kassay::emulator::dot_product<std::Unsigned, std::Unsigned>(    \
        __vabsdiff##sign##count(a, b), one_each, 0);                       \
  }
#define KASSAY_PACKED(count, Signed, Unsigned, ones, one_each) \
  KASSAY_BY_SIGN(s, count, Signed, Unsigned, ones, one_each)   \
  KASSAY_BY_SIGN(u, count, Unsigned, Unsigned, ones, one_each) \
  KASSAY_UNARY(__vabs##count, Signed, distance)                \
  KASSAY_UNARY(__vabsss##count, Signed, distance_clamped)      \
  KASSAY_UNARY(__vneg##count, Signed, sub)                     \
  KASSAY_UNARY(__vnegss##count, Signed, sub_clamped)           \
  KASSAY_BINARY(__vadd##count, Unsigned, add)                  \
  KASSAY_BINARY(__vsub##count, Unsigned, sub)                  \
  KASSAY_BINARY(__vhaddu##count, Unsigned, half_sum)           \
  KASSAY_COMPARISON(eq##count, Unsigned, eq, ones)             \
  KASSAY_COMPARISON(ne##count, Unsigned, ne, ones)

// The instructions for dynamic programming, which host code may call too.
#define KASSAY_EXTREME(extreme, T, suffix, Part)                            \
  __host__ __device__ inline T __vi##extreme##3_##suffix(T a, T b, T c) {   \
    return KASSAY_ON(Part, extreme##3, a, b, c);                            \
  }                                                                         \
  __host__ __device__ inline T __viadd##extreme##_##suffix(T a, T b, T c) { \
    return KASSAY_ON(Part, add_##extreme, a, b, c);                         \
  }
#define KASSAY_CHOICE(extreme, order, T, sign, Half)                                   \
  __host__ __device__ inline T __vib##extreme##_##sign##32(T a, T b, bool* is_first) { \
    *is_first = a order b;                                                             \
    return *is_first ? a : b;                                                          \
  }                                                                                    \
  __host__ __device__ inline unsigned __vib##extreme##_##sign##16x2(                   \
      unsigned a, unsigned b, bool* is_first_high, bool* is_first_low) {               \
    using kassay::emulator::part_of;                                                   \
    *is_first_high = part_of<std::Half>(a, 1) order part_of<std::Half>(b, 1);          \
    *is_first_low = part_of<std::Half>(a, 0) order part_of<std::Half>(b, 0);           \
    return KASSAY_ON(Half, extreme, a, b);                                             \
  }
#define KASSAY_RELU(extreme, T, suffix, Part)                                      \
  __host__ __device__ inline T __vi##extreme##_##suffix##_relu(T a, T b) {         \
    return KASSAY_ON(Part, max, KASSAY_ON(Part, extreme, a, b), 0);                \
  }                                                                                \
  __host__ __device__ inline T __vi##extreme##3_##suffix##_relu(T a, T b, T c) {   \
    return KASSAY_ON(Part, max, __vi##extreme##3_##suffix(a, b, c), 0);            \
  }                                                                                \
  __host__ __device__ inline T __viadd##extreme##_##suffix##_relu(T a, T b, T c) { \
    return KASSAY_ON(Part, max, __viadd##extreme##_##suffix(a, b, c), 0);          \
  }
#define KASSAY_EXTREMES(extreme, order)                \
  KASSAY_EXTREME(extreme, int, s32, int32_t)           \
  KASSAY_EXTREME(extreme, unsigned, u32, uint32_t)     \
  KASSAY_EXTREME(extreme, unsigned, s16x2, int16_t)    \
  KASSAY_EXTREME(extreme, unsigned, u16x2, uint16_t)   \
  KASSAY_CHOICE(extreme, order, int, s, int16_t)       \
  KASSAY_CHOICE(extreme, order, unsigned, u, uint16_t) \
  KASSAY_RELU(extreme, int, s32, int32_t)              \
  KASSAY_RELU(extreme, unsigned, s16x2, int16_t)

#define KASSAY_DOT(T, name, Part, shift, A, B)                                       \
  __device__ inline T name(A a, B b, T sum) {                                        \
    using namespace kassay::emulator;                                                \
    using Byte = std::conditional_t<std::is_signed_v<T>, std::int8_t, std::uint8_t>; \
    return dot_product<std::Part, Byte>(to_bits(a), to_bits(b) >> shift, sum);       \
  }
#define KASSAY_DOTS(T, Byte, Half, Bytes, Halves)  \
  KASSAY_DOT(T, __dp4a, Byte, 0, T, T)             \
  KASSAY_DOT(T, __dp4a, Byte, 0, Bytes, Bytes)     \
  KASSAY_DOT(T, __dp2a_lo, Half, 0, T, T)          \
  KASSAY_DOT(T, __dp2a_lo, Half, 0, Halves, Bytes) \
  KASSAY_DOT(T, __dp2a_hi, Half, 16, T, T)         \
  KASSAY_DOT(T, __dp2a_hi, Half, 16, Halves, Bytes)
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_PACKED(2, int16_t, uint16_t, 0xFFFF, 0x00010001)
KASSAY_PACKED(4, int8_t, uint8_t, 0xFF, 0x01010101)
KASSAY_EXTREMES(max, >=)
KASSAY_EXTREMES(min, <=)
KASSAY_DOTS(int, int8_t, int16_t, char4, short2)
KASSAY_DOTS(unsigned, uint8_t, uint16_t, uchar4, ushort2)

#undef KASSAY_DOTS
#undef KASSAY_DOT
#undef KASSAY_EXTREMES
#undef KASSAY_RELU
#undef KASSAY_CHOICE
#undef KASSAY_EXTREME
#undef KASSAY_PACKED
#undef KASSAY_BY_SIGN
#undef KASSAY_COMPARISON
#undef KASSAY_BINARY
#undef KASSAY_UNARY
#undef KASSAY_ON
