// The supported part of cuFFT: complex transforms.
#pragma once

#include "cuComplex.h"
#include "cuda_runtime_api.h"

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
  CUFFT_NOT_SUPPORTED = 16,
} cufftResult_t;
typedef enum cufftType_t { CUFFT_C2C = 0x29, CUFFT_Z2Z = 0x69 } cufftType_t;

typedef cufftResult_t cufftResult;
typedef cufftType_t cufftType;
typedef int cufftHandle;
typedef cuFloatComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

KASSAY_FUNCTION(cufftResult, cufftPlan1d, cufftHandle* plan, int nx, cufftType type, int batch);
KASSAY_FUNCTION(cufftResult, cufftPlan2d, cufftHandle* plan, int nx, int ny, cufftType type);
KASSAY_FUNCTION(cufftResult, cufftPlan3d, cufftHandle* plan, int nx, int ny, int nz,
                cufftType type);
KASSAY_FUNCTION(cufftResult, cufftPlanMany, cufftHandle* plan, int rank, int* n, int* inembed,
                int istride, int idist, int* onembed, int ostride, int odist, cufftType type,
                int batch);
KASSAY_FUNCTION(cufftResult, cufftSetStream, cufftHandle plan, cudaStream_t stream);
KASSAY_FUNCTION(cufftResult, cufftExecZ2Z, cufftHandle plan, cufftDoubleComplex* in,
                cufftDoubleComplex* out, int direction);
KASSAY_FUNCTION(cufftResult, cufftExecC2C, cufftHandle plan, cufftComplex* in, cufftComplex* out,
                int direction);
KASSAY_FUNCTION(cufftResult, cufftDestroy, cufftHandle plan);
