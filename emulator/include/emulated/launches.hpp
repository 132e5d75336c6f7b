// What device code may ask about launches, beyond <<< >>>.
#pragma once

#include "../cuda_runtime_api.h"
#include "cooperation.hpp"

// A kernel never starts before the one that it depends on has ended.
__device__ inline void cudaGridDependencySynchronize() {}
__device__ inline void cudaTriggerProgrammaticLaunchCompletion() {}

// CUB's device-wide algorithms use these if a kernel calls them.
__device__ inline void* cudaGetParameterBuffer(size_t /*alignment*/, size_t /*bytes*/) {
  kassay::emulator::refuse("a launch through cudaGetParameterBuffer");
}
__device__ inline cudaError_t cudaLaunchDevice(void* /*kernel*/, void* /*parameters*/,
                                               dim3 /*grid*/, dim3 /*block*/,
                                               unsigned /*shared_bytes*/, cudaStream_t /*stream*/) {
  kassay::emulator::refuse("cudaLaunchDevice");
}

// nvcc's traits, for the limits of its lambdas. Here a lambda has none.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
