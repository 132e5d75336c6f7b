// The supported part of CUDA, forced into every emulated file as nvcc forces its own.
#pragma once
#define __CUDA_RUNTIME_H__

// Tells clang-tidy that device code may call the C library, but not the C++ that <math.h> includes.
#ifdef __CUDA__
#include <array>
#include <new>
#pragma clang force_cuda_host_device begin
#endif
// First, because the rewriter turns the standard library's built-in copies into calls of these.
#include <string.h>

// As nvcc does.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#ifdef __CUDA__
#pragma clang force_cuda_host_device end
#endif

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"

#ifdef __CUDACC__
#include "emulated/atomics.hpp"
#include "emulated/cooperation.hpp"
#include "emulated/intrinsics.hpp"
#include "emulated/kernel.hpp"
#include "emulated/lanes.hpp"
#include "emulated/launches.hpp"
#include "emulated/loads.hpp"
#include "emulated/maths.hpp"
#include "emulated/ptx.hpp"
#include "emulated/saturation.hpp"
#include "emulated/synchronisation.hpp"
#include "emulated/textures.hpp"
#include "emulated/undefined.hpp"
#endif

#ifdef __cplusplus
#include "emulated/runtime/overloads.hpp"
#endif
