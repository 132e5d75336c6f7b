// cuFFT's extensions. Callbacks are refused when they are reached.
#pragma once

#include "cufft.h"

KASSAY_FUNCTION(cufftResult, cufftXtMakePlanMany, cufftHandle plan, int rank, long long* n,
                long long* inembed, long long istride, long long idist, cudaDataType input,
                long long* onembed, long long ostride, long long odist, cudaDataType output,
                long long batch, size_t* bytes, cudaDataType execution);
KASSAY_FUNCTION(cufftResult, cufftXtExec, cufftHandle plan, void* in, void* out, int direction);

typedef struct cudaXtDesc_t {
  int version, nGPUs, GPUs[64];
  void* data[64];
  size_t size[64];
  void* cudaXtState;
} cudaXtDesc;

typedef struct cudaLibXtDesc_t {
  int version;
  cudaXtDesc* descriptor;
  int library, subFormat;
  void* libDescriptor;
} cudaLibXtDesc;

typedef enum cufftXtSubFormat_t {
  CUFFT_XT_FORMAT_INPUT = 0,
  CUFFT_XT_FORMAT_OUTPUT = 1,
  CUFFT_XT_FORMAT_INPLACE = 2,
  CUFFT_XT_FORMAT_INPLACE_SHUFFLED = 3,
  CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED = 4,
  CUFFT_XT_FORMAT_DISTRIBUTED_INPUT = 5,
  CUFFT_XT_FORMAT_DISTRIBUTED_OUTPUT = 6,
  CUFFT_FORMAT_UNDEFINED = 7,
} cufftXtSubFormat;

typedef enum cufftXtCopyType_t {
  CUFFT_COPY_HOST_TO_DEVICE = 0,
  CUFFT_COPY_DEVICE_TO_HOST = 1,
  CUFFT_COPY_DEVICE_TO_DEVICE = 2,
  CUFFT_COPY_UNDEFINED = 3,
} cufftXtCopyType;

KASSAY_FUNCTION(cufftResult, cufftXtSetGPUs, cufftHandle plan, int count, int* devices);
KASSAY_FUNCTION(cufftResult, cufftXtMalloc, cufftHandle plan, cudaLibXtDesc** data,
                cufftXtSubFormat format);
KASSAY_FUNCTION(cufftResult, cufftXtMemcpy, cufftHandle plan, void* target, void* source,
                cufftXtCopyType kind);
KASSAY_FUNCTION(cufftResult, cufftXtExecDescriptor, cufftHandle plan, cudaLibXtDesc* in,
                cudaLibXtDesc* out, int direction);
KASSAY_FUNCTION(cufftResult, cufftXtFree, cudaLibXtDesc* data);

#define cufftXtExecDescriptorC2C cufftXtExecDescriptor
#define cufftXtExecDescriptorZ2Z cufftXtExecDescriptor

typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX = 0,
  CUFFT_CB_LD_COMPLEX_DOUBLE = 1,
  CUFFT_CB_LD_REAL = 2,
  CUFFT_CB_LD_REAL_DOUBLE = 3,
  CUFFT_CB_ST_COMPLEX = 4,
  CUFFT_CB_ST_COMPLEX_DOUBLE = 5,
  CUFFT_CB_ST_REAL = 6,
  CUFFT_CB_ST_REAL_DOUBLE = 7,
  CUFFT_CB_UNDEFINED = 8,
} cufftXtCallbackType;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define KASSAY_CALLBACKS(letter, T)                                                          \
  typedef T (*cufftCallbackLoad##letter)(void* in, size_t offset, void* data, void* shared); \
  typedef void (*cufftCallbackStore##letter)(void* out, size_t offset, T value, void* data,  \
                                             void* shared)
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_CALLBACKS(C, cufftComplex);
KASSAY_CALLBACKS(Z, cufftDoubleComplex);
KASSAY_CALLBACKS(R, cufftReal);
KASSAY_CALLBACKS(D, cufftDoubleReal);

#undef KASSAY_CALLBACKS

KASSAY_REFUSED(cufftResult, cufftXtSetCallback)
