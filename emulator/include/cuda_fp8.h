// Reals of 8 bits, which only convert. Plain C++11 files may include this too.
#pragma once
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include <type_traits>

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "cuda_runtime_api.h"

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

namespace kassay {  // NOLINT(modernize-concat-nested-namespaces)
namespace emulator {

__host__ __device__ constexpr Format format_of(__nv_fp8_interpretation_t kind) {
  return kind == __NV_E4M3 ? Format::e4m3 : Format::e5m2;
}

template <class T>
using IfNumber = typename std::enable_if<std::is_arithmetic<T>::value, int>::type;

}  // namespace emulator
}  // namespace kassay

__host__ __device__ inline __nv_fp8_storage_t __nv_cvt_double_to_fp8(
    double x, __nv_saturation_t saturation, __nv_fp8_interpretation_t kind) {
  using namespace kassay::emulator;
  return narrow(format_of(kind), x, Rounding::nearest, saturation == __NV_SATFINITE);
}
__host__ __device__ inline __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                                              __nv_fp8_interpretation_t kind) {
  return __float2half(kassay::emulator::widen(kassay::emulator::format_of(kind), x));
}
__host__ __device__ inline __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x,
                                                                  __nv_fp8_interpretation_t kind) {
  return {__nv_cvt_fp8_to_halfraw(x, kind).x, __nv_cvt_fp8_to_halfraw(x >> 8, kind).x};
}

/// The exponent of a power of two next to the magnitude. 255 is a NaN.
__host__ __device__ inline __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double x,
                                                                      __nv_saturation_t saturation,
                                                                      cudaRoundMode rounding) {
  if (__builtin_isnan(x)) return 255;
  const double magnitude =
      __builtin_fmin(__builtin_fmax(__builtin_fabs(x), __FLT_MIN__ / 2), 2.0 * __FLT_MAX__);
  const int below = __builtin_ilogb(magnitude), highest = saturation == __NV_SATFINITE ? 254 : 255;
  const int exponent =
      127 + below + (rounding == cudaRoundPosInf && __builtin_ldexp(1, below) < magnitude);
  return exponent < highest ? exponent : highest;
}
__host__ __device__ inline __nv_fp8_storage_t __nv_cvt_float_to_e8m0(float x,
                                                                     __nv_saturation_t saturation,
                                                                     cudaRoundMode rounding) {
  return __nv_cvt_double_to_e8m0(x, saturation, rounding);
}
__host__ __device__ inline __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_e8m0(
    __nv_bfloat16_raw x, __nv_saturation_t saturation, cudaRoundMode rounding) {
  return __nv_cvt_double_to_e8m0(__bfloat162float(x), saturation, rounding);
}
__host__ __device__ inline __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return __float2bfloat16(x == 255 ? __builtin_nanf("") : __builtin_ldexpf(1, x - 127));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define KASSAY_FROM(name, T, value)                                        \
  __host__ __device__ inline __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(  \
      T x, __nv_saturation_t saturation, __nv_fp8_interpretation_t kind) { \
    return __nv_cvt_double_to_fp8(value, saturation, kind);                \
  }
#define KASSAY_FROM_PAIR(name, T)                                              \
  __host__ __device__ inline __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2( \
      T a, __nv_saturation_t saturation, __nv_fp8_interpretation_t kind) {     \
    return __nv_cvt_##name##_to_fp8({a.x}, saturation, kind) |                 \
           __nv_cvt_##name##_to_fp8({a.y}, saturation, kind) << 8;             \
  }
KASSAY_FROM(float, float, x)
KASSAY_FROM(halfraw, __half_raw, __half2float(x))
KASSAY_FROM(bfloat16raw, __nv_bfloat16_raw, __bfloat162float(x))
KASSAY_FROM_PAIR(double, double2)
KASSAY_FROM_PAIR(float, float2)
KASSAY_FROM_PAIR(halfraw, __half2_raw)
KASSAY_FROM_PAIR(bfloat16raw, __nv_bfloat162_raw)
#undef KASSAY_FROM_PAIR
#undef KASSAY_FROM

#define KASSAY_SCALAR(Type, from_double, to_float)                                              \
  struct Type {                                                                                 \
    __nv_fp8_storage_t __x;                                                                     \
                                                                                                \
    Type() = default;                                                                           \
    template <class T, kassay::emulator::IfNumber<T> = 0>                                       \
    __host__ __device__ explicit Type(T number) {                                               \
      const double x = number;                                                                  \
      __x = from_double;                                                                        \
    }                                                                                           \
    __host__ __device__ explicit Type(__half x) : Type(__half2float(x)) {}                      \
    __host__ __device__ explicit Type(__nv_bfloat16 x) : Type(__bfloat162float(x)) {}           \
    __host__ __device__ explicit operator float() const { return to_float; }                    \
    __host__ __device__ explicit operator double() const { return float(*this); }               \
    __host__ __device__ explicit operator bool() const { return float(*this) != 0; }            \
    __host__ __device__ explicit operator __half() const { return __float2half(float(*this)); } \
    __host__ __device__ explicit operator __nv_bfloat16() const {                               \
      return __float2bfloat16(float(*this));                                                    \
    }                                                                                           \
    template <class T, typename std::enable_if<std::is_integral<T>::value, int>::type = 0>      \
    __host__ __device__ explicit operator T() const {                                           \
      return kassay::emulator::to_integer<T>(float(*this), kassay::emulator::Rounding::zero);   \
    }                                                                                           \
  };
#define KASSAY_FP8(name, kind)                                                             \
  KASSAY_SCALAR(__nv_fp8_##name, __nv_cvt_double_to_fp8(x, __NV_SATFINITE, kind),          \
                kassay::emulator::widen(kassay::emulator::Format::name, __x))              \
  struct __nv_fp8x2_##name {                                                               \
    __nv_fp8x2_storage_t __x;                                                              \
                                                                                           \
    __nv_fp8x2_##name() = default;                                                         \
    __host__ __device__ explicit __nv_fp8x2_##name(double2 a)                              \
        : __x(__nv_cvt_double2_to_fp8x2(a, __NV_SATFINITE, kind)) {}                       \
    __host__ __device__ explicit __nv_fp8x2_##name(float2 a)                               \
        : __nv_fp8x2_##name(double2{a.x, a.y}) {}                                          \
    __host__ __device__ explicit __nv_fp8x2_##name(__half2 a)                              \
        : __nv_fp8x2_##name(__half22float2(a)) {}                                          \
    __host__ __device__ explicit __nv_fp8x2_##name(__nv_bfloat162 a)                       \
        : __nv_fp8x2_##name(__bfloat1622float2(a)) {}                                      \
    __host__ __device__ explicit operator __half2() const {                                \
      return __nv_cvt_fp8x2_to_halfraw2(__x, kind);                                        \
    }                                                                                      \
    __host__ __device__ explicit operator float2() const {                                 \
      return __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, kind));                        \
    }                                                                                      \
  };                                                                                       \
  struct __nv_fp8x4_##name {                                                               \
    __nv_fp8x4_storage_t __x;                                                              \
                                                                                           \
    __nv_fp8x4_##name() = default;                                                         \
    template <class Pair>                                                                  \
    __host__ __device__ explicit __nv_fp8x4_##name(Pair low, Pair high)                    \
        : __x(__nv_fp8x2_##name(low).__x | unsigned{__nv_fp8x2_##name(high).__x} << 16) {} \
    __host__ __device__ explicit __nv_fp8x4_##name(float4 a)                               \
        : __nv_fp8x4_##name(float2{a.x, a.y}, float2{a.z, a.w}) {}                         \
    __host__ __device__ explicit operator float4() const {                                 \
      const __half2 low = __nv_cvt_fp8x2_to_halfraw2(__x, kind),                           \
                    high = __nv_cvt_fp8x2_to_halfraw2(__x >> 16, kind);                    \
      return {__low2float(low), __high2float(low), __low2float(high), __high2float(high)}; \
    }                                                                                      \
  };
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_FP8(e4m3, __NV_E4M3)
KASSAY_FP8(e5m2, __NV_E5M2)
KASSAY_SCALAR(__nv_fp8_e8m0, __nv_cvt_double_to_e8m0(x, __NV_SATFINITE, cudaRoundPosInf),
              __bfloat162float(__nv_cvt_e8m0_to_bf16raw(__x)))

#undef KASSAY_FP8
#undef KASSAY_SCALAR
