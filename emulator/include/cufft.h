// The supported part of cuFFT: real and complex transforms on one device.
#pragma once
#define _CUFFT_H_

#include "cuComplex.h"
#include "cuda_runtime_api.h"

#define CUFFTAPI
#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VERSION 12000
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef enum cufftResult_t {
  CUFFT_SUCCESS = 0,
  CUFFT_INVALID_PLAN = 1,
  CUFFT_ALLOC_FAILED = 2,
  CUFFT_INVALID_TYPE = 3,
  CUFFT_INVALID_VALUE = 4,
  CUFFT_INTERNAL_ERROR = 5,
  CUFFT_EXEC_FAILED = 6,
  CUFFT_SETUP_FAILED = 7,
  CUFFT_INVALID_SIZE = 8,
  CUFFT_UNALIGNED_DATA = 9,
  CUFFT_INVALID_DEVICE = 11,
  CUFFT_NO_WORKSPACE = 13,
  CUFFT_NOT_IMPLEMENTED = 14,
  CUFFT_NOT_SUPPORTED = 16,
  CUFFT_MISSING_DEPENDENCY = 17,
  CUFFT_NVRTC_FAILURE = 18,
  CUFFT_NVJITLINK_FAILURE = 19,
  CUFFT_NVSHMEM_FAILURE = 20,
  // CUDA 12 has these.
  CUFFT_INCOMPLETE_PARAMETER_LIST = 10,
  CUFFT_PARSE_ERROR = 12,
  CUFFT_LICENSE_ERROR = 15,
} cufftResult;

typedef enum cufftType_t {
  CUFFT_R2C = 42,
  CUFFT_C2R = 44,
  CUFFT_C2C = 41,
  CUFFT_D2Z = 106,
  CUFFT_Z2D = 108,
  CUFFT_Z2Z = 105,
} cufftType;

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuFloatComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

#define KASSAY_FFT(name, ...) KASSAY_FUNCTION(cufftResult, cufft##name, __VA_ARGS__)

/// A plan is made in one step or two, and the size of its work area can be asked beforehand.
#define KASSAY_PLANS(shape, ...)                                             \
  KASSAY_FFT(Plan##shape, cufftHandle* plan, __VA_ARGS__);                   \
  KASSAY_FFT(MakePlan##shape, cufftHandle plan, __VA_ARGS__, size_t* bytes); \
  KASSAY_FFT(GetSize##shape, cufftHandle plan, __VA_ARGS__, size_t* bytes);  \
  KASSAY_FFT(Estimate##shape, __VA_ARGS__, size_t* bytes)

KASSAY_PLANS(1d, int nx, cufftType type, int batch);
KASSAY_PLANS(2d, int nx, int ny, cufftType type);
KASSAY_PLANS(3d, int nx, int ny, int nz, cufftType type);
KASSAY_PLANS(Many, int rank, int* n, int* inembed, int istride, int idist, int* onembed,
             int ostride, int odist, cufftType type, int batch);
KASSAY_FFT(MakePlanMany64, cufftHandle plan, int rank, long long* n, long long* inembed,
           long long istride, long long idist, long long* onembed, long long ostride,
           long long odist, cufftType type, long long batch, size_t* bytes);

KASSAY_FFT(Create, cufftHandle* plan);
KASSAY_FFT(Destroy, cufftHandle plan);
KASSAY_FFT(SetStream, cufftHandle plan, cudaStream_t stream);
KASSAY_FFT(GetSize, cufftHandle plan, size_t* bytes);
KASSAY_FFT(SetAutoAllocation, cufftHandle plan, int allocates);
KASSAY_FFT(SetWorkArea, cufftHandle plan, void* area);
KASSAY_FFT(GetVersion, int* version);

KASSAY_FFT(ExecC2C, cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction);
KASSAY_FFT(ExecR2C, cufftHandle plan, cufftReal* in, cufftComplex* out);
KASSAY_FFT(ExecC2R, cufftHandle plan, cufftComplex* in, cufftReal* out);
KASSAY_FFT(ExecZ2Z, cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out,
           int direction);
KASSAY_FFT(ExecD2Z, cufftHandle plan, cufftDoubleReal* in, cufftDoubleComplex* out);
KASSAY_FFT(ExecZ2D, cufftHandle plan, cufftDoubleComplex* in, cufftDoubleReal* out);

#undef KASSAY_PLANS
#undef KASSAY_FFT
