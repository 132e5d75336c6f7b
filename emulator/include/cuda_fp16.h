// Half precision. Plain C++11 files may include this too.
#pragma once
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "emulated/narrow.hpp"
#include "vector_types.h"
#ifdef __CUDACC__
#include "cuda_runtime.h"
#endif

#define KASSAY_REAL __half
#define KASSAY_PAIR __half2
#define KASSAY_WORD half
#define KASSAY_FORMAT kassay::emulator::Format::half
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define KASSAY_IMPLICIT 0
#else
#define KASSAY_IMPLICIT 1
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define KASSAY_OPERATORS 0
#else
#define KASSAY_OPERATORS 1
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define KASSAY_PAIR_OPERATORS 0
#else
#define KASSAY_PAIR_OPERATORS 1
#endif
#include "emulated/narrow_real.hpp"

using half = __half;
using half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using __nv_half_raw = __half_raw;
using __nv_half2_raw = __half2_raw;

#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7FFF)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
