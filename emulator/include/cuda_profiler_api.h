// There is no profiler to start or stop.
#pragma once

#include "cuda_runtime_api.h"

static __inline__ cudaError_t cudaProfilerStart(void) { return cudaSuccess; }
static __inline__ cudaError_t cudaProfilerStop(void) { return cudaSuccess; }
