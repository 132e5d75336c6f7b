// The upper half of a float. Plain C++11 files may include this too.
#pragma once
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"
#include "emulated/narrow.hpp"
#include "vector_types.h"
#ifdef __CUDACC__
#include "cuda_runtime.h"
#endif

#define KASSAY_REAL __nv_bfloat16
#define KASSAY_PAIR __nv_bfloat162
#define KASSAY_WORD bfloat16
#define KASSAY_FORMAT kassay::emulator::Format::bfloat
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define KASSAY_IMPLICIT 0
#else
#define KASSAY_IMPLICIT 1
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define KASSAY_OPERATORS 0
#else
#define KASSAY_OPERATORS 1
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define KASSAY_PAIR_OPERATORS 0
#else
#define KASSAY_PAIR_OPERATORS 1
#endif
#include "emulated/narrow_real.hpp"

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7FFF)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3F80)
