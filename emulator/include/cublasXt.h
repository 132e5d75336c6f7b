// The supported part of cuBLASXt: products of real matrices that may be on the host.
#pragma once

#include "cublas_v2.h"

typedef struct cublasXtContext* cublasXtHandle_t;

#define KASSAY_XT(name, ...) KASSAY_FUNCTION(cublasStatus_t, cublasXt##name, __VA_ARGS__)

KASSAY_XT(Create, cublasXtHandle_t* handle);
KASSAY_XT(Destroy, cublasXtHandle_t handle);
KASSAY_XT(DeviceSelect, cublasXtHandle_t handle, int count, int* devices);
KASSAY_XT(SetBlockDim, cublasXtHandle_t handle, int size);
KASSAY_XT(Sgemm, cublasXtHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
          size_t m, size_t n, size_t k, const float* alpha, const float* a, size_t lda,
          const float* b, size_t ldb, const float* beta, float* c, size_t ldc);
KASSAY_XT(Dgemm, cublasXtHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
          size_t m, size_t n, size_t k, const double* alpha, const double* a, size_t lda,
          const double* b, size_t ldb, const double* beta, double* c, size_t ldc);

#undef KASSAY_XT
