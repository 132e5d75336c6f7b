// PTX's registers, types and modifiers.
#pragma once

#include <cstdint>
#include <type_traits>

#include "../bits.hpp"
#include "../rounding.hpp"
#include "../undefined.hpp"

namespace kassay::emulator::ptx {

/// One or two reals of fewer than 32 bits.
template <Format Kind, int Count, class Bits>
struct Narrow {
  static constexpr Format format = Kind;
  static constexpr int count = Count, width = 8 * sizeof(Bits) / Count;

  Bits bits;

  __device__ float operator[](int i) const {
    return widen(Kind, bits >> i * width & ~0U >> (32 - width));
  }
};

using pred = bool;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using b8 = u8;
using b16 = u16;
using b32 = u32;
using b64 = u64;
using f32 = float;
using f64 = double;
using f16 = Narrow<Format::half, 1, u16>;
using f16x2 = Narrow<Format::half, 2, u32>;
using bf16 = Narrow<Format::bfloat, 1, u16>;
using bf16x2 = Narrow<Format::bfloat, 2, u32>;
using tf32 = Narrow<Format::tf32, 1, u32>;
using e4m3x2 = Narrow<Format::e4m3, 2, u16>;
using e5m2x2 = Narrow<Format::e5m2, 2, u16>;

/// Those that are C++ keywords have an underscore.
enum class Dot : std::uint8_t {
  // clang-format off
  rn, rz, rm, rp, rna, rni, rzi, rmi, rpi, ftz, sat, relu, satfinite, NaN,
  cc, lo, hi, wide, shiftamt, l, r, clamp,
  eq, ne, lt, le, gt, ge, ls, hs, equ, neu, ltu, leu, gtu, geu, num, nan,
  and_, or_, xor_, add, min, max, inc, dec, exch, cas,
  finite, infinite, number, notanumber, normal, subnormal,
  global, shared, local, const_, nc, cg, cv, v2, v4, x1, x2, x4, trans,
  volatile_, relaxed, acquire, release, acq_rel, cta,
  idx, up, down, bfly,
  // clang-format on
};

template <Dot... Given>
constexpr bool has([[maybe_unused]] Dot wanted) {
  return ((Given == wanted) || ...);
}

template <int Count>
struct Registers;

/// A signed value is extended, since a load or a conversion may have a wider destination.
struct Register {
  u64 bits;

  Register() = default;
  template <class T>
  __device__ Register(T value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      bits = static_cast<u64>(value);
    } else {
      bits = to_bits(value);
    }
  }
  /// For a result whose predicate is not wanted.
  template <int Count>
  __device__ Register(Registers<Count> results) : bits(results.at[0].bits) {}

  template <class T>
  __device__ operator T() const {
    return from_bits<T>(bits);
  }
};

/// A vector, or a result and a predicate.
template <int Count>
struct Registers {
  Register at[Count];
};

__device__ inline Register unset() { return undefined_word(0); }

template <class... T>
__device__ void unused(T... /*operands*/) {}

template <class T>
__device__ void assign(T& variable, Register value) {
  variable = from_bits<std::remove_cv_t<T>>(value.bits);
}

/// Also names the type of an operand, for an instruction that is a C++ operator.
template <class T>
__device__ T as(Same<T> value) {
  return value;
}

template <Dot... M>
inline constexpr Rounding rounding_of = has<M...>(Dot::rz) || has<M...>(Dot::rzi)   ? Rounding::zero
                                        : has<M...>(Dot::rm) || has<M...>(Dot::rmi) ? Rounding::down
                                        : has<M...>(Dot::rp) || has<M...>(Dot::rpi) ? Rounding::up
                                        : has<M...>(Dot::rna)                       ? Rounding::away
                                                              : Rounding::nearest;

/// Applies .ftz to a number that is below the smallest normal one of its format.
template <Dot... M, class Real>
__device__ Real flush(Real x, double smallest = __FLT_MIN__) {
  return has<M...>(Dot::ftz) && __builtin_fabs(x) < smallest ? x * 0 : x;
}

/// Applies .sat and .relu.
template <Dot... M, class Real>
__device__ Real limit(Real x) {
  if (has<M...>(Dot::sat)) return within_unit(x);
  return has<M...>(Dot::relu) && x <= 0 ? 0 : x;
}

/// Element `i` of a real or of a pair, as an operand.
template <Dot... M, class T>
__device__ auto element_of(T x, [[maybe_unused]] int i = 0) {
  if constexpr (std::is_class_v<T>) {
    return flush<M...>(x[i], T::format == Format::half ? 0x1p-14 : __FLT_MIN__);
  } else if constexpr (std::is_same_v<T, float>) {
    return flush<M...>(x);
  } else {
    return x;
  }
}

/// Rounds `element(i)` for each `i`.
template <class T, Dot... M, class Element>
__device__ T make_narrow(Element element) {
  T result{0};
  for (int i = 0; i < T::count; ++i) {
    unsigned bits =
        narrow(T::format, limit<M...>(element(i)), rounding_of<M...>, has<M...>(Dot::satfinite));
    if (has<M...>(Dot::ftz) && element_of<M...>(from_bits<T>(bits)) == 0) bits &= 0x8000;
    result.bits |= bits << i * T::width;
  }
  return result;
}

}  // namespace kassay::emulator::ptx
