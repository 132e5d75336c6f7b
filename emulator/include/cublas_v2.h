// The supported part of cuBLAS.
#pragma once
#define CUBLAS_V2_H_
#define CUBLAS_API_H_

#include <stdint.h>

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#endif

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 1
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

typedef struct cublasContext* cublasHandle_t;
typedef cudaDataType cublasDataType_t;

typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16,
} cublasStatus_t;

typedef enum {
  CUBLAS_OP_N = 0,
  CUBLAS_OP_T = 1,
  CUBLAS_OP_C = 2,
  CUBLAS_OP_HERMITAN = 2,
  CUBLAS_OP_CONJG = 3,
} cublasOperation_t;

typedef enum {
  CUBLAS_FILL_MODE_LOWER = 0,
  CUBLAS_FILL_MODE_UPPER = 1,
  CUBLAS_FILL_MODE_FULL = 2,
} cublasFillMode_t;

typedef enum {
  CUBLAS_DIAG_NON_UNIT = 0,
  CUBLAS_DIAG_UNIT = 1,
} cublasDiagType_t;

typedef enum {
  CUBLAS_SIDE_LEFT = 0,
  CUBLAS_SIDE_RIGHT = 1,
} cublasSideMode_t;

typedef enum {
  CUBLAS_POINTER_MODE_HOST = 0,
  CUBLAS_POINTER_MODE_DEVICE = 1,
} cublasPointerMode_t;

typedef enum {
  CUBLAS_ATOMICS_NOT_ALLOWED = 0,
  CUBLAS_ATOMICS_ALLOWED = 1,
} cublasAtomicsMode_t;

typedef enum {
  CUBLAS_DEFAULT_MATH = 0,
  CUBLAS_TENSOR_OP_MATH = 1,
  CUBLAS_PEDANTIC_MATH = 2,
  CUBLAS_TF32_TENSOR_OP_MATH = 3,
  CUBLAS_FP32_EMULATED_BF16X9_MATH = 4,
  CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH = 8,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16,
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC = 65,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC = 69,
  CUBLAS_COMPUTE_32F_FAST_16F = 74,
  CUBLAS_COMPUTE_32F_FAST_16BF = 75,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
  CUBLAS_COMPUTE_32F_EMULATED_16BFX9 = 78,
  CUBLAS_COMPUTE_64F = 70,
  CUBLAS_COMPUTE_64F_PEDANTIC = 71,
  CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT = 79,
  CUBLAS_COMPUTE_32I = 72,
  CUBLAS_COMPUTE_32I_PEDANTIC = 73,
} cublasComputeType_t;

/// The choice of an algorithm changes nothing here.
typedef enum {
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_ALGO0 = 0,
  CUBLAS_GEMM_ALGO23 = 23,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_ALGO0_TENSOR_OP = 100,
  CUBLAS_GEMM_ALGO15_TENSOR_OP = 115,
} cublasGemmAlgo_t;

#define KASSAY_BLAS(name, ...) \
  KASSAY_FUNCTION(cublasStatus_t, cublas##name, cublasHandle_t handle, __VA_ARGS__)

KASSAY_FUNCTION(cublasStatus_t, cublasCreate, cublasHandle_t* handle);
KASSAY_FUNCTION(cublasStatus_t, cublasDestroy, cublasHandle_t handle);
KASSAY_FUNCTION(const char*, cublasGetStatusName, cublasStatus_t status);
KASSAY_FUNCTION(const char*, cublasGetStatusString, cublasStatus_t status);
KASSAY_BLAS(GetVersion, int* version);
KASSAY_BLAS(SetStream, cudaStream_t stream);
KASSAY_BLAS(GetStream, cudaStream_t* stream);
KASSAY_BLAS(SetPointerMode, cublasPointerMode_t mode);
KASSAY_BLAS(GetPointerMode, cublasPointerMode_t* mode);
KASSAY_BLAS(SetMathMode, cublasMath_t mode);
KASSAY_BLAS(GetMathMode, cublasMath_t* mode);
KASSAY_BLAS(SetAtomicsMode, cublasAtomicsMode_t mode);
KASSAY_BLAS(SetWorkspace, void* workspace, size_t bytes);

#define KASSAY_TRANSFERS(name)                                                                     \
  KASSAY_FUNCTION(cublasStatus_t, name##Vector, int n, int size, const void* x, int incx, void* y, \
                  int incy);                                                                       \
  KASSAY_FUNCTION(cublasStatus_t, name##VectorAsync, int n, int size, const void* x, int incx,     \
                  void* y, int incy, cudaStream_t stream);                                         \
  KASSAY_FUNCTION(cublasStatus_t, name##Matrix, int m, int n, int size, const void* a, int lda,    \
                  void* b, int ldb);                                                               \
  KASSAY_FUNCTION(cublasStatus_t, name##MatrixAsync, int m, int n, int size, const void* a,        \
                  int lda, void* b, int ldb, cudaStream_t stream)

KASSAY_TRANSFERS(cublasSet);
KASSAY_TRANSFERS(cublasGet);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define KASSAY_GEMM_SHAPE cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k
#define KASSAY_TRIANGLE cublasFillMode_t fill, cublasOperation_t trans, cublasDiagType_t diagonal

#define KASSAY_PRODUCTS(X, T)                                                                   \
  KASSAY_BLAS(X##gemm, KASSAY_GEMM_SHAPE, const T* alpha, const T* a, int lda, const T* b,      \
              int ldb, const T* beta, T* c, int ldc);                                           \
  KASSAY_BLAS(X##gemmBatched, KASSAY_GEMM_SHAPE, const T* alpha, const T* const* a, int lda,    \
              const T* const* b, int ldb, const T* beta, T* const* c, int ldc, int batch);      \
  KASSAY_BLAS(X##gemmStridedBatched, KASSAY_GEMM_SHAPE, const T* alpha, const T* a, int lda,    \
              long long stride_a, const T* b, int ldb, long long stride_b, const T* beta, T* c, \
              int ldc, long long stride_c, int batch)

/// `X` and `x` are the letter of the type T, and `norm` starts the names that give its real type.
#define KASSAY_ROUTINES(X, x_, norm, T, Real)                                                      \
  KASSAY_BLAS(I##x_##amax, int n, const T* x, int incx, int* result);                              \
  KASSAY_BLAS(I##x_##amin, int n, const T* x, int incx, int* result);                              \
  KASSAY_BLAS(norm##asum, int n, const T* x, int incx, Real* result);                              \
  KASSAY_BLAS(norm##nrm2, int n, const T* x, int incx, Real* result);                              \
  KASSAY_BLAS(X##axpy, int n, const T* alpha, const T* x, int incx, T* y, int incy);               \
  KASSAY_BLAS(X##copy, int n, const T* x, int incx, T* y, int incy);                               \
  KASSAY_BLAS(X##scal, int n, const T* alpha, T* x, int incx);                                     \
  KASSAY_BLAS(X##swap, int n, T* x, int incx, T* y, int incy);                                     \
  KASSAY_BLAS(X##rot, int n, T* x, int incx, T* y, int incy, const Real* c, const T* s);           \
  KASSAY_BLAS(X##gemv, cublasOperation_t trans, int m, int n, const T* alpha, const T* a, int lda, \
              const T* x, int incx, const T* beta, T* y, int incy);                                \
  KASSAY_BLAS(X##symv, cublasFillMode_t fill, int n, const T* alpha, const T* a, int lda,          \
              const T* x, int incx, const T* beta, T* y, int incy);                                \
  KASSAY_BLAS(X##trsv, KASSAY_TRIANGLE, int n, const T* a, int lda, T* x, int incx);               \
  KASSAY_PRODUCTS(X, T);                                                                           \
  KASSAY_BLAS(X##symm, cublasSideMode_t side, cublasFillMode_t fill, int m, int n, const T* alpha, \
              const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc);             \
  KASSAY_BLAS(X##syrk, cublasFillMode_t fill, cublasOperation_t trans, int n, int k,               \
              const T* alpha, const T* a, int lda, const T* beta, T* c, int ldc);                  \
  KASSAY_BLAS(X##trsm, cublasSideMode_t side, KASSAY_TRIANGLE, int m, int n, const T* alpha,       \
              const T* a, int lda, T* b, int ldb);                                                 \
  KASSAY_BLAS(X##geam, cublasOperation_t transa, cublasOperation_t transb, int m, int n,           \
              const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c,       \
              int ldc);                                                                            \
  KASSAY_BLAS(X##dgmm, cublasSideMode_t side, int m, int n, const T* a, int lda, const T* x,       \
              int incx, T* c, int ldc);                                                            \
  KASSAY_BLAS(X##getrfBatched, int n, T* const* a, int lda, int* pivots, int* info, int batch);    \
  KASSAY_BLAS(X##getriBatched, int n, const T* const* a, int lda, const int* pivots, T* const* c,  \
              int ldc, int* info, int batch)

/// `kind` is empty for reals. For complex numbers it is c if one operand is conjugated, or else u.
#define KASSAY_PAIRINGS(X, kind, T)                                                         \
  KASSAY_BLAS(X##dot##kind, int n, const T* x, int incx, const T* y, int incy, T* result);  \
  KASSAY_BLAS(X##ger##kind, int m, int n, const T* alpha, const T* x, int incx, const T* y, \
              int incy, T* a, int lda)
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_ROUTINES(S, s, S, float, float);
KASSAY_ROUTINES(D, d, D, double, double);
KASSAY_ROUTINES(C, c, Sc, cuComplex, float);
KASSAY_ROUTINES(Z, z, Dz, cuDoubleComplex, double);
KASSAY_PAIRINGS(S, , float);
KASSAY_PAIRINGS(D, , double);
KASSAY_PAIRINGS(C, u, cuComplex);
KASSAY_PAIRINGS(C, c, cuComplex);
KASSAY_PAIRINGS(Z, u, cuDoubleComplex);
KASSAY_PAIRINGS(Z, c, cuDoubleComplex);
KASSAY_BLAS(Csscal, int n, const float* alpha, cuComplex* x, int incx);
KASSAY_BLAS(Zdscal, int n, const double* alpha, cuDoubleComplex* x, int incx);
#ifdef __cplusplus
KASSAY_PRODUCTS(H, __half);
#endif

// These take their types as arguments.

KASSAY_BLAS(Nrm2Ex, int n, const void* x, cudaDataType x_type, int incx, void* result,
            cudaDataType result_type, cudaDataType execution);
KASSAY_BLAS(DotEx, int n, const void* x, cudaDataType x_type, int incx, const void* y,
            cudaDataType y_type, int incy, void* result, cudaDataType result_type,
            cudaDataType execution);
KASSAY_BLAS(AxpyEx, int n, const void* alpha, cudaDataType alpha_type, const void* x,
            cudaDataType x_type, int incx, void* y, cudaDataType y_type, int incy,
            cudaDataType execution);
KASSAY_BLAS(ScalEx, int n, const void* alpha, cudaDataType alpha_type, void* x, cudaDataType x_type,
            int incx, cudaDataType execution);
KASSAY_BLAS(SgemmEx, KASSAY_GEMM_SHAPE, const float* alpha, const void* a, cudaDataType a_type,
            int lda, const void* b, cudaDataType b_type, int ldb, const float* beta, void* c,
            cudaDataType c_type, int ldc);
KASSAY_BLAS(GemmEx, KASSAY_GEMM_SHAPE, const void* alpha, const void* a, cudaDataType a_type,
            int lda, const void* b, cudaDataType b_type, int ldb, const void* beta, void* c,
            cudaDataType c_type, int ldc, cublasComputeType_t compute, cublasGemmAlgo_t algorithm);
KASSAY_BLAS(GemmBatchedEx, KASSAY_GEMM_SHAPE, const void* alpha, const void* const* a,
            cudaDataType a_type, int lda, const void* const* b, cudaDataType b_type, int ldb,
            const void* beta, void* const* c, cudaDataType c_type, int ldc, int batch,
            cublasComputeType_t compute, cublasGemmAlgo_t algorithm);
KASSAY_BLAS(GemmStridedBatchedEx, KASSAY_GEMM_SHAPE, const void* alpha, const void* a,
            cudaDataType a_type, int lda, long long stride_a, const void* b, cudaDataType b_type,
            int ldb, long long stride_b, const void* beta, void* c, cudaDataType c_type, int ldc,
            long long stride_c, int batch, cublasComputeType_t compute, cublasGemmAlgo_t algorithm);

#ifdef __cplusplus
// Older code gives the type of the computation as a type of data.

static constexpr cublasComputeType_t kassay_compute_type(cudaDataType type) {
  return type == CUDA_R_16F                         ? CUBLAS_COMPUTE_16F
         : type == CUDA_R_32I                       ? CUBLAS_COMPUTE_32I
         : type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
                                                    : CUBLAS_COMPUTE_32F;
}
static inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, KASSAY_GEMM_SHAPE,
                                          const void* alpha, const void* a, cudaDataType a_type,
                                          int lda, const void* b, cudaDataType b_type, int ldb,
                                          const void* beta, void* c, cudaDataType c_type, int ldc,
                                          cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta,
                      c, c_type, ldc, kassay_compute_type(compute), algorithm);
}
static inline cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, KASSAY_GEMM_SHAPE, const void* alpha, const void* a, cudaDataType a_type,
    int lda, long long stride_a, const void* b, cudaDataType b_type, int ldb, long long stride_b,
    const void* beta, void* c, cudaDataType c_type, int ldc, long long stride_c, int batch,
    cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda,
                                    stride_a, b, b_type, ldb, stride_b, beta, c, c_type, ldc,
                                    stride_c, batch, kassay_compute_type(compute), algorithm);
}
#endif

// The real header turns the plain names into these, which some programs spell out.
#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasSetStream_v2 cublasSetStream
#define cublasSgemm_v2 cublasSgemm
#define cublasDgemm_v2 cublasDgemm

#undef KASSAY_PAIRINGS
#undef KASSAY_ROUTINES
#undef KASSAY_PRODUCTS
#undef KASSAY_TRIANGLE
#undef KASSAY_GEMM_SHAPE
#undef KASSAY_TRANSFERS
#undef KASSAY_BLAS
