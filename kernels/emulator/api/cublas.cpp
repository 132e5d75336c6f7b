// A stand-in for cuBLAS, on the host's BLAS.
#include <cblas.h>

#include <algorithm>
#include <cstddef>

#include "kernels/emulator/api/call.hpp"
#include "kernels/emulator/api/operand.hpp"
#include "kernels/emulator/api/streams.hpp"
#include "kernels/emulator/include/cublas_v2.h"
#include "kernels/emulator/runtime/heap.hpp"

inline namespace kassay_emulated {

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
  void for_each_column(const double* data, void (Operand::*action)(size_t, size_t) const) const {
    if (rows == 0 || columns == 0) return;
    const size_t pitch = leading * sizeof(double), height = rows * sizeof(double);
    const Operand operand(role, data, (columns - 1) * pitch + height);
    for (int column = 0; column < columns; ++column) (operand.*action)(column * pitch, height);
  }
};

CBLAS_TRANSPOSE to_cblas(cublasOperation_t operation) {
  return operation == CUBLAS_OP_N ? CblasNoTrans : CblasTrans;
}

}  // namespace

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  if (sticky_error() != cudaSuccess) return CUBLAS_STATUS_NOT_INITIALIZED;
  *handle = Contexts::create(nullptr);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return Contexts::destroy(handle) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  cudaStream_t* const current = Contexts::find(handle);
  if (current == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  *current = stream;
  return CUBLAS_STATUS_SUCCESS;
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
  const cudaStream_t* const stream = Contexts::find(handle);
  if (stream == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  const Matrix left = Matrix::before(transa, "matrix A", m, k, lda);
  const Matrix right = Matrix::before(transb, "matrix B", k, n, ldb);
  const Matrix product{"matrix C", m, n, ldc};
  if (!left.is_valid() || !right.is_valid() || !product.is_valid() || batch < 0 ||
      alpha == nullptr || beta == nullptr) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  const cudaError_t error = checked_call("cublasDgemm", [&] {
    submit_to(*stream);
    if (heap.find(alpha) != nullptr || heap.find(beta) != nullptr) {
      throw Fault{Kind::host_access, "alpha and beta must be in host memory"};
    }
    if (m == 0 || n == 0) return;
    if (batch > 1 && stride_c == 0)
      throw Fault{Kind::race, "every product is written to one matrix"};
    for (int i = 0; i < batch; ++i, a += stride_a, b += stride_b, c += stride_c) {
      if (*alpha != 0) {
        left.for_each_column(a, &Operand::require_initialised);
        right.for_each_column(b, &Operand::require_initialised);
      }
      product.for_each_column(
          c, *beta != 0 ? &Operand::require_initialised : &Operand::mark_initialised);
      cblas_dgemm(CblasColMajor, to_cblas(transa), to_cblas(transb), m, n, *alpha != 0 ? k : 0,
                  *alpha, a, lda, b, ldb, *beta, c, ldc);
    }
    count_library_call("cublasDgemm");
  });
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

}  // namespace kassay_emulated
