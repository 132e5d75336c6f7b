// CUDA's keywords, for each of the three readers of these headers.
#pragma once

#if defined(__CUDA__)  // clang-tidy, which knows CUDA

#define __CUDACC__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...)

#elif defined(__CUDACC__)  // the rewriter, which must still find them after preprocessing

#define __host__
#define __device__ __device__
#define __global__ __global__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#define __launch_bounds__ __launch_bounds__
#define __builtin_assume(condition) static_cast<void>(0)
#define __noinline__  // The hooks would miss a struct that is passed or returned in a real call.

#else  // host code, and the emulator's own source

#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)

#endif

#define __grid_constant__
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
