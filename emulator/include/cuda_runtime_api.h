// The supported part of CUDA's runtime API, for C and C++. Names and values are CUDA 13.0's.
#pragma once
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__

#define CUDART_VERSION 13000
#define __CUDART_API_VERSION CUDART_VERSION
#define CUDARTAPI

// CCCL includes this before it looks for cuda_fp6.h and NVTX's C++ header, which only a real
// toolkit has.
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif
#ifndef CCCL_DISABLE_NVFP6_SUPPORT
#define CCCL_DISABLE_NVFP6_SUPPORT
#endif

#include <limits.h>
#include <stdlib.h>

#include "emulated/runtime/copies.h"
#include "emulated/runtime/devices.h"
#include "emulated/runtime/errors.h"
#include "emulated/runtime/graphs.h"
#include "emulated/runtime/launches.h"
#include "emulated/runtime/memory.h"
#include "emulated/runtime/streams.h"
#include "emulated/runtime/textures.h"
#include "library_types.h"
#include "vector_types.h"

enum cudaRoundMode {
  cudaRoundNearest = 0,
  cudaRoundZero = 1,
  cudaRoundPosInf = 2,
  cudaRoundMinInf = 3,
};
