// A stand-in for cuBLAS, on the host's BLAS.
#include <cblas.h>

#include <algorithm>
#include <cstddef>

#include "emulator/api/call.hpp"
#include "emulator/api/operand.hpp"
#include "emulator/api/streams.hpp"
#include "emulator/include/cublas_v2.h"
#include "emulator/runtime/heap.hpp"

using namespace kassay::emulator;

namespace {

using Contexts = Handles<cublasHandle_t, cudaStream_t>;

/// A column-major matrix, as it is stored.
struct Matrix {
  const char* role;
  int rows, columns, leading;

  static Matrix before(cublasOperation_t operation, const char* role, int rows, int columns,
                       int leading) {
    return operation == CUBLAS_OP_N ? Matrix{role, rows, columns, leading}
                                    : Matrix{role, columns, rows, leading};
  }

  bool is_valid() const { return rows >= 0 && columns >= 0 && leading >= std::max(1, rows); }

  /// Checks the extent, then applies an Operand's member function to each column.
  template <class T>
  void for_each_column(const T* data, void (Operand::*action)(size_t, size_t) const) const {
    if (rows == 0 || columns == 0) return;
    const size_t pitch = leading * sizeof(T), height = rows * sizeof(T);
    const Operand operand(role, data, (columns - 1) * pitch + height);
    for (int column = 0; column < columns; ++column) (operand.*action)(column * pitch, height);
  }
};

CBLAS_TRANSPOSE to_cblas(cublasOperation_t operation) {
  return operation == CUBLAS_OP_N ? CblasNoTrans : CblasTrans;
}

template <class T, class HostGemm>
cublasStatus_t gemm(const char* name, HostGemm* host_gemm, cublasHandle_t handle,
                    cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
                    const T* alpha_at, const T* a, int lda, long long stride_a, const T* b, int ldb,
                    long long stride_b, const T* beta_at, T* c, int ldc, long long stride_c,
                    int batch) {
  const cudaStream_t* const stream = Contexts::find(handle);
  if (stream == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  const Matrix left = Matrix::before(transa, "matrix A", m, k, lda);
  const Matrix right = Matrix::before(transb, "matrix B", k, n, ldb);
  const Matrix product{"matrix C", m, n, ldc};
  if (!left.is_valid() || !right.is_valid() || !product.is_valid() || batch < 0 ||
      alpha_at == nullptr || beta_at == nullptr) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  const cudaError_t error = checked_call(name, [&] {
    require_stream(*stream);
    if (heap.find(alpha_at) != nullptr || heap.find(beta_at) != nullptr) {
      throw Fault{Kind::host_access, "alpha and beta must be in host memory"};
    }
    if (m == 0 || n == 0) return;
    if (batch > 1 && stride_c == 0)
      throw Fault{Kind::race, "every product is written to one matrix"};
    const auto run = [=, alpha = *alpha_at, beta = *beta_at] {
      for (int i = 0; i < batch; ++i) {
        const T *const a_i = a + i * stride_a, *const b_i = b + i * stride_b;
        T* const c_i = c + i * stride_c;
        if (alpha != 0) {
          left.for_each_column(a_i, &Operand::read);
          right.for_each_column(b_i, &Operand::read);
        }
        if (beta != 0) product.for_each_column(c_i, &Operand::read);
        product.for_each_column(c_i, &Operand::write);
        host_gemm(CblasColMajor, to_cblas(transa), to_cblas(transb), m, n, alpha != 0 ? k : 0,
                  alpha, a_i, lda, b_i, ldb, beta, c_i, ldc);
      }
      count_library_call(name);
    };
    submit(*stream, name, run, size_t{1} * m * n * k * batch);
  });
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

}  // namespace

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  if (checked_call(__func__, require_no_strict_capture) != cudaSuccess) {
    return CUBLAS_STATUS_NOT_INITIALIZED;
  }
  *handle = Contexts::create(nullptr);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  releasing_call(__func__, require_no_strict_capture);
  finish_all();
  return Contexts::destroy(handle) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  cudaStream_t* const current = Contexts::find(handle);
  if (current == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  *current = stream;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t /*bytes*/) {
  if (Contexts::find(handle) == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(workspace) % 256 == 0;
  return is_aligned ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

const char* cublasGetStatusString(cublasStatus_t status) {
  switch (status) {
    case CUBLAS_STATUS_SUCCESS:
      return "success";
    case CUBLAS_STATUS_NOT_INITIALIZED:
      return "the handle is not initialised";
    case CUBLAS_STATUS_ALLOC_FAILED:
      return "an allocation failed";
    case CUBLAS_STATUS_INVALID_VALUE:
      return "an argument is invalid";
    case CUBLAS_STATUS_EXECUTION_FAILED:
      return "the call failed on the device";
    case CUBLAS_STATUS_NOT_SUPPORTED:
      return "the call is not supported";
  }
  return "unknown status";
}

cublasStatus_t cublasDgemm(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, const double* alpha,
                           const double* a, int lda, const double* b, int ldb, const double* beta,
                           double* c, int ldc) {
  return cublasDgemmStridedBatched(handle, transa, transb, m, n, k, alpha, a, lda, 0, b, ldb, 0,
                                   beta, c, ldc, 0, 1);
}

cublasStatus_t cublasDgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k,
                                         const double* alpha, const double* a, int lda,
                                         long long stride_a, const double* b, int ldb,
                                         long long stride_b, const double* beta, double* c, int ldc,
                                         long long stride_c, int batch) {
  return gemm("cublasDgemm", cblas_dgemm, handle, transa, transb, m, n, k, alpha, a, lda, stride_a,
              b, ldb, stride_b, beta, c, ldc, stride_c, batch);
}

cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, const float* alpha,
                           const float* a, int lda, const float* b, int ldb, const float* beta,
                           float* c, int ldc) {
  return cublasSgemmStridedBatched(handle, transa, transb, m, n, k, alpha, a, lda, 0, b, ldb, 0,
                                   beta, c, ldc, 0, 1);
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k,
                                         const float* alpha, const float* a, int lda,
                                         long long stride_a, const float* b, int ldb,
                                         long long stride_b, const float* beta, float* c, int ldc,
                                         long long stride_c, int batch) {
  return gemm("cublasSgemm", cblas_sgemm, handle, transa, transb, m, n, k, alpha, a, lda, stride_a,
              b, ldb, stride_b, beta, c, ldc, stride_c, batch);
}
