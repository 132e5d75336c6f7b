// The supported part of cuBLAS: real matrix products, with scalars on the host.
#pragma once

#include "cuComplex.h"
#include "cuda_runtime_api.h"

typedef struct cublasContext* cublasHandle_t;

typedef enum cublasStatus_t {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
} cublasStatus_t;
typedef enum cublasOperation_t {
  CUBLAS_OP_N = 0,
  CUBLAS_OP_T = 1,
  CUBLAS_OP_C = 2
} cublasOperation_t;

KASSAY_FUNCTION(cublasStatus_t, cublasCreate, cublasHandle_t* handle);
KASSAY_FUNCTION(cublasStatus_t, cublasDestroy, cublasHandle_t handle);
KASSAY_FUNCTION(cublasStatus_t, cublasSetStream, cublasHandle_t handle, cudaStream_t stream);
KASSAY_FUNCTION(cublasStatus_t, cublasSetWorkspace, cublasHandle_t handle, void* workspace,
                size_t bytes);
KASSAY_FUNCTION(const char*, cublasGetStatusString, cublasStatus_t status);
KASSAY_FUNCTION(cublasStatus_t, cublasDgemm, cublasHandle_t handle, cublasOperation_t transa,
                cublasOperation_t transb, int m, int n, int k, const double* alpha, const double* a,
                int lda, const double* b, int ldb, const double* beta, double* c, int ldc);
KASSAY_FUNCTION(cublasStatus_t, cublasDgemmStridedBatched, cublasHandle_t handle,
                cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
                const double* alpha, const double* a, int lda, long long stride_a, const double* b,
                int ldb, long long stride_b, const double* beta, double* c, int ldc,
                long long stride_c, int batch);
KASSAY_FUNCTION(cublasStatus_t, cublasSgemm, cublasHandle_t handle, cublasOperation_t transa,
                cublasOperation_t transb, int m, int n, int k, const float* alpha, const float* a,
                int lda, const float* b, int ldb, const float* beta, float* c, int ldc);
KASSAY_FUNCTION(cublasStatus_t, cublasSgemmStridedBatched, cublasHandle_t handle,
                cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
                const float* alpha, const float* a, int lda, long long stride_a, const float* b,
                int ldb, long long stride_b, const float* beta, float* c, int ldc,
                long long stride_c, int batch);
