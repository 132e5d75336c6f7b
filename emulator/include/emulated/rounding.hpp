// Arithmetic and conversions that name their rounding.
#pragma once

#include "keywords.hpp"
#include "narrow.hpp"

namespace kassay::emulator {

/// Sets the processor's mode.
__device__ void set_rounding(Rounding rounding);

/// Hides where a value came from, so that nothing is fused, folded or moved across it.
template <class T>
__device__ T opaque(T x) {
  asm volatile("" : "+m"(x));
  return x;
}

/// One operation, rounded once.
template <Rounding Mode, class Operation, class... T>
__device__ auto round_once(Operation operation, T... operands) {
  if constexpr (Mode != Rounding::nearest) set_rounding(Mode);
  const auto result = opaque(operation(opaque(operands)...));
  if constexpr (Mode != Rounding::nearest) set_rounding(Rounding::nearest);
  return result;
}

template <class Target, Rounding Mode, class Source>
__device__ Target to_real(Source x) {
  return round_once<Mode>([](Source y) { return static_cast<Target>(y); }, x);
}

// Operations for round_once.
#define KASSAY_OPERATION(name, parameters, result)            \
  struct name {                                               \
    template <class T>                                        \
    __device__ T operator() parameters const {                \
      return result; /* NOLINT(bugprone-macro-parentheses) */ \
    }                                                         \
  };
KASSAY_OPERATION(Sum, (T a, T b), (a + b))
KASSAY_OPERATION(Difference, (T a, T b), (a - b))
KASSAY_OPERATION(Product, (T a, T b), (a * b))
KASSAY_OPERATION(Quotient, (T a, T b), (a / b))
KASSAY_OPERATION(Reciprocal, (T a), (1 / a))
KASSAY_OPERATION(Root, (T a), static_cast<T>(__builtin_sqrt(a)))
KASSAY_OPERATION(Fused, (T a, T b, T c),
                 (sizeof(T) == 4 ? __builtin_fmaf(a, b, c) : __builtin_fma(a, b, c)))
#undef KASSAY_OPERATION

}  // namespace kassay::emulator

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define KASSAY_ROUNDED(T, name, mode, Operation, parameters, ...) \
  __device__ inline T name parameters {                           \
    using namespace kassay::emulator;                             \
    return round_once<Rounding::mode>(Operation{}, __VA_ARGS__);  \
  }
#define KASSAY_ARITHMETIC(T, letter, fma, suffix, mode)                           \
  KASSAY_ROUNDED(T, __##letter##add_##suffix, mode, Sum, (T a, T b), a, b)        \
  KASSAY_ROUNDED(T, __##letter##sub_##suffix, mode, Difference, (T a, T b), a, b) \
  KASSAY_ROUNDED(T, __##letter##mul_##suffix, mode, Product, (T a, T b), a, b)    \
  KASSAY_ROUNDED(T, __##letter##div_##suffix, mode, Quotient, (T a, T b), a, b)   \
  KASSAY_ROUNDED(T, __##letter##rcp_##suffix, mode, Reciprocal, (T a), a)         \
  KASSAY_ROUNDED(T, __##letter##sqrt_##suffix, mode, Root, (T a), a)              \
  KASSAY_ROUNDED(T, __##fma##_##suffix, mode, Fused, (T a, T b, T c), a, b, c)
#define KASSAY_CONVERSION(Real, name, Integer, suffix, mode)                           \
  __device__ inline Integer __##Real##2##name##_##suffix(Real x) {                     \
    return kassay::emulator::to_integer<Integer>(x, kassay::emulator::Rounding::mode); \
  }                                                                                    \
  __device__ inline Real __##name##2##Real##_##suffix(Integer x) {                     \
    return kassay::emulator::to_real<Real, kassay::emulator::Rounding::mode>(x);       \
  }
#define KASSAY_CONVERSIONS(Real, suffix, mode)          \
  KASSAY_CONVERSION(Real, int, int, suffix, mode)       \
  KASSAY_CONVERSION(Real, uint, unsigned, suffix, mode) \
  KASSAY_CONVERSION(Real, ll, long long, suffix, mode)  \
  KASSAY_CONVERSION(Real, ull, unsigned long long, suffix, mode)
#define KASSAY_MODE(suffix, mode)                                                                \
  KASSAY_ARITHMETIC(double, d, fma, suffix, mode)                                                \
  KASSAY_ARITHMETIC(float, f, fmaf, suffix, mode)                                                \
  KASSAY_ROUNDED(float, __fmaf_ieee_##suffix, mode, Fused, (float a, float b, float c), a, b, c) \
  KASSAY_CONVERSIONS(double, suffix, mode)                                                       \
  KASSAY_CONVERSIONS(float, suffix, mode)                                                        \
  __device__ inline float __double2float_##suffix(double x) {                                    \
    return kassay::emulator::to_real<float, kassay::emulator::Rounding::mode>(x);                \
  }
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_MODE(rn, nearest)
KASSAY_MODE(rz, zero)
KASSAY_MODE(ru, up)
KASSAY_MODE(rd, down)

#undef KASSAY_MODE
#undef KASSAY_CONVERSIONS
#undef KASSAY_CONVERSION
#undef KASSAY_ARITHMETIC
#undef KASSAY_ROUNDED
