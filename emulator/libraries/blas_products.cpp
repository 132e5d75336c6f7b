// cuBLAS's products and sums of matrices, of levels 2 and 3.
#include <algorithm>

#include "emulator/include/cublasXt.h"
#include "emulator/libraries/blas.hpp"
#include "emulator/libraries/library.hpp"

using namespace kassay::emulator;

namespace {

/// c = alpha product + beta c, in a triangle or the whole. `product` is called only if it matters.
void add_to(const Matrix& c, cublasFillMode_t fill, Number alpha,
            const std::function<Dense()>& product, Number beta) {
  if (c.is_empty()) return;
  const Dense term = alpha != 0.0 ? product() : Dense(CUDA_R_32F, c.rows(), c.columns());
  if (beta != 0.0) c.read(fill);
  c.write(fill);
  c.for_each([&](Index i, Index j) {
    if (is_in(fill, i, j)) c.set(i, j, alpha * term(i, j) + (beta != 0.0 ? beta * c(i, j) : 0));
  });
}

/// The whole of a symmetric matrix, from one triangle.
Dense mirrored(const Matrix& a, cublasFillMode_t fill) {
  a.read(fill);
  Dense whole(a.type(), a.rows(), a.columns());
  a.for_each([&](Index i, Index j) { whole.set(i, j, is_in(fill, i, j) ? a(i, j) : a(j, i)); });
  return whole;
}

Matrix strided_vector(const char* role, Typed data, int size, int increment) {
  if (size < 0 || increment == 0) throw InvalidValue{};
  return Matrix::vector(role, data, size, increment);
}

/// One operand of a batch of products, as the routine is given it.
struct Factor {
  Typed data;
  Index leading, stride = 0;
  bool is_list = false;  ///< Whether `data` points to pointers.

  Batch batch(const char* role, Index rows, Index columns, cublasOperation_t operation) const {
    return {{role, data, rows, columns, leading, operation}, stride, is_list ? data.data : nullptr};
  }
};

Factor listed(Typed pointers, int leading) { return {pointers, leading, 0, true}; }

struct GemmShape {
  cublasOperation_t transa, transb;
  Index m, n, k, count = 1;
};

cublasStatus_t gemm(const char* name, cublasHandle_t handle, const GemmShape& shape, Typed alpha,
                    const Factor& a, const Factor& b, Typed beta, const Factor& c) {
  return run_routine(name, handle, [&](const Routine& routine) {
    const auto [transa, transb, m, n, k, count] = shape;
    const Batch left = a.batch("matrix A", m, k, transa), right = b.batch("matrix B", k, n, transb);
    const Batch sum = c.batch("matrix C", m, n, CUBLAS_OP_N);
    if (count < 0) throw InvalidValue{};
    if (sum.first.is_empty()) return;
    if (count > 1 && !c.is_list && c.stride == 0)
      throw Fault{Kind::race, "every product is written to one matrix"};
    routine.queue(m * n * k * count,
                  [=, count = count, alpha = routine.scalar(alpha), beta = routine.scalar(beta)] {
                    for (Index i = 0; i < count; ++i)
                      multiply_add(alpha(), left[i], right[i], beta(), sum[i]);
                  });
  });
}

/// The type of alpha and beta.
cudaDataType scale_type(cublasComputeType_t compute, cudaDataType result) {
  if (result == CUDA_C_32F || result == CUDA_C_64F || result == CUDA_R_64F) return result;
  if (compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC) return CUDA_R_16F;
  return compute == CUBLAS_COMPUTE_32I || compute == CUBLAS_COMPUTE_32I_PEDANTIC ? CUDA_R_32I
                                                                                 : CUDA_R_32F;
}

cublasStatus_t gemv(const char* name, cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                    Typed alpha, Typed a, int lda, Typed x, int incx, Typed beta, Typed y,
                    int incy) {
  return run_routine(name, handle, [&](const Routine& routine) {
    if (trans != CUBLAS_OP_N) std::swap(m, n);
    const Matrix matrix("matrix A", a, m, n, lda, trans);
    const Matrix in = strided_vector("vector x", x, n, incx),
                 out = strided_vector("vector y", y, m, incy);
    if (matrix.is_empty()) return;
    routine.queue(Index{m} * n, [=, alpha = routine.scalar(alpha), beta = routine.scalar(beta)] {
      multiply_add(alpha(), matrix, in, beta(), out);
    });
  });
}

cublasStatus_t ger(const char* name, cublasHandle_t handle, int m, int n, Typed alpha, Typed x,
                   int incx, Typed y, int incy, Typed a, int lda, bool conjugates) {
  return run_routine(name, handle, [&](const Routine& routine) {
    const Matrix column = strided_vector("vector x", x, m, incx), sum("matrix A", a, m, n, lda);
    const Matrix row = strided_vector("vector y", y, n, incy).transposed().conjugated(conjugates);
    routine.queue(Index{m} * n, [=, alpha = routine.scalar(alpha)] {
      multiply_add(alpha(), column, row, 1, sum);
    });
  });
}

/// c = alpha a b + beta c, for a symmetric a.
void queue_symmetric(const Routine& routine, cublasFillMode_t fill, Typed alpha, const Matrix& a,
                     const Matrix& b, Typed beta, const Matrix& c) {
  const auto product = [=] {
    b.read();
    return product_of(mirrored(a, fill), b);
  };
  routine.queue(c.rows() * c.columns(),
                [=, alpha = routine.scalar(alpha), beta = routine.scalar(beta)] {
                  add_to(c, CUBLAS_FILL_MODE_FULL, alpha(), product, beta());
                });
}

cublasStatus_t symv(const char* name, cublasHandle_t handle, cublasFillMode_t fill, int n,
                    Typed alpha, Typed a, int lda, Typed x, int incx, Typed beta, Typed y,
                    int incy) {
  return run_routine(name, handle, [&](const Routine& routine) {
    queue_symmetric(routine, fill, alpha, {"matrix A", a, n, n, lda},
                    strided_vector("vector x", x, n, incx), beta,
                    strided_vector("vector y", y, n, incy));
  });
}

cublasStatus_t symm(const char* name, cublasHandle_t handle, cublasSideMode_t side,
                    cublasFillMode_t fill, int m, int n, Typed alpha, Typed a, int lda, Typed b,
                    int ldb, Typed beta, Typed c, int ldc) {
  return run_routine(name, handle, [&](const Routine& routine) {
    // From the right, it is the transpose of a product from the left.
    const cublasOperation_t turn = side == CUBLAS_SIDE_LEFT ? CUBLAS_OP_N : CUBLAS_OP_T;
    if (turn == CUBLAS_OP_T) std::swap(m, n);
    queue_symmetric(routine, fill, alpha, {"matrix A", a, m, m, lda},
                    {"matrix B", b, m, n, ldb, turn}, beta, {"matrix C", c, m, n, ldc, turn});
  });
}

cublasStatus_t syrk(const char* name, cublasHandle_t handle, cublasFillMode_t fill,
                    cublasOperation_t trans, int n, int k, Typed alpha, Typed a, int lda,
                    Typed beta, Typed c, int ldc) {
  return run_routine(name, handle, [&](const Routine& routine) {
    const Matrix factor("matrix A", a, n, k, lda, trans), sum("matrix C", c, n, n, ldc);
    const auto product = [=] {
      factor.read();
      return product_of(factor, factor.transposed());
    };
    routine.queue(Index{n} * k, [=, alpha = routine.scalar(alpha), beta = routine.scalar(beta)] {
      add_to(sum, fill, alpha(), product, beta());
    });
  });
}

cublasStatus_t geam(const char* name, cublasHandle_t handle, cublasOperation_t transa,
                    cublasOperation_t transb, int m, int n, Typed alpha, Typed a, int lda,
                    Typed beta, Typed b, int ldb, Typed c, int ldc) {
  return run_routine(name, handle, [&](const Routine& routine) {
    const Matrix first("matrix A", a, m, n, lda, transa), second("matrix B", b, m, n, ldb, transb);
    const Matrix sum("matrix C", c, m, n, ldc);
    if ((a.data == c.data && (transa != CUBLAS_OP_N || lda != ldc)) ||
        (b.data == c.data && (transb != CUBLAS_OP_N || ldb != ldc)))
      throw InvalidValue{};
    routine.queue(Index{m} * n, [=, alpha = routine.scalar(alpha), beta = routine.scalar(beta)] {
      const Number p = alpha(), q = beta();
      if (p != 0.0) first.read();
      if (q != 0.0) second.read();
      sum.write();
      sum.for_each([&](Index i, Index j) {
        sum.set(i, j, (p != 0.0 ? p * first(i, j) : 0) + (q != 0.0 ? q * second(i, j) : 0));
      });
    });
  });
}

cublasStatus_t dgmm(const char* name, cublasHandle_t handle, cublasSideMode_t side, int m, int n,
                    Typed a, int lda, Typed x, int incx, Typed c, int ldc) {
  return run_routine(name, handle, [&](const Routine& routine) {
    const bool is_left = side == CUBLAS_SIDE_LEFT;
    const Matrix in("matrix A", a, m, n, lda), out("matrix C", c, m, n, ldc);
    routine.queue(Index{m} * n, [=,
                                 diagonal = Matrix::vector("vector x", x, is_left ? m : n, incx)] {
      in.read();
      diagonal.read();
      out.write();
      out.for_each([&](Index i, Index j) { out.set(i, j, diagonal(is_left ? i : j) * in(i, j)); });
    });
  });
}

struct XtContext {};
using XtContexts = Handles<cublasXtHandle_t, XtContext>;

cublasStatus_t run_xt(const char* name, cublasXtHandle_t handle,
                      const std::function<void()>& body) {
  return run_routine(name, [&] {
    require(XtContexts::find(handle), "handle");
    body();
  });
}

/// It runs on the current device, and the host waits for it.
cublasStatus_t xt_gemm(const char* name, cublasXtHandle_t handle, cublasOperation_t transa,
                       cublasOperation_t transb, Index m, Index n, Index k, Typed alpha, Typed a,
                       Index lda, Typed b, Index ldb, Typed beta, Typed c, Index ldc) {
  return run_xt(name, handle, [&] {
    const Matrix left("matrix A", a, m, k, lda, transa), right("matrix B", b, k, n, ldb, transb),
        sum("matrix C", c, m, n, ldc);
    const Routine routine{name};
    routine.queue(m * n * k, [=, alpha = routine.scalar(alpha), beta = routine.scalar(beta)] {
      multiply_add(alpha(), left.allowed_on_host(), right.allowed_on_host(), beta(),
                   sum.allowed_on_host());
    });
    synchronise(cudaStreamLegacy);
  });
}

}  // namespace

void kassay::emulator::multiply_add(Number alpha, const Matrix& a, const Matrix& b, Number beta,
                                    const Matrix& c) {
  const auto product = [&] {
    a.read();
    b.read();
    return product_of(a, b);
  };
  add_to(c, CUBLAS_FILL_MODE_FULL, alpha, product, beta);
}

#define GEMM_SHAPE cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define PRODUCTS(X, T)                                                                            \
  cublasStatus_t cublas##X##gemm(cublasHandle_t handle, GEMM_SHAPE, const T* alpha, const T* a,   \
                                 int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {    \
    return gemm(__func__, handle, {transa, transb, m, n, k}, alpha, {a, lda}, {b, ldb}, beta,     \
                {c, ldc});                                                                        \
  }                                                                                               \
  cublasStatus_t cublas##X##gemmBatched(cublasHandle_t handle, GEMM_SHAPE, const T* alpha,        \
                                        const T* const* a, int lda, const T* const* b, int ldb,   \
                                        const T* beta, T* const* c, int ldc, int batch) {         \
    return gemm(__func__, handle, {transa, transb, m, n, k, batch}, alpha, listed(a, lda),        \
                listed(b, ldb), beta, listed(c, ldc));                                            \
  }                                                                                               \
  cublasStatus_t cublas##X##gemmStridedBatched(                                                   \
      cublasHandle_t handle, GEMM_SHAPE, const T* alpha, const T* a, int lda, long long stride_a, \
      const T* b, int ldb, long long stride_b, const T* beta, T* c, int ldc, long long stride_c,  \
      int batch) {                                                                                \
    return gemm(__func__, handle, {transa, transb, m, n, k, batch}, alpha, {a, lda, stride_a},    \
                {b, ldb, stride_b}, beta, {c, ldc, stride_c});                                    \
  }

#define ROUTINES(X, T)                                                                            \
  PRODUCTS(X, T)                                                                                  \
  cublasStatus_t cublas##X##gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n,    \
                                 const T* alpha, const T* a, int lda, const T* x, int incx,       \
                                 const T* beta, T* y, int incy) {                                 \
    return gemv(__func__, handle, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);            \
  }                                                                                               \
  cublasStatus_t cublas##X##symv(cublasHandle_t handle, cublasFillMode_t fill, int n,             \
                                 const T* alpha, const T* a, int lda, const T* x, int incx,       \
                                 const T* beta, T* y, int incy) {                                 \
    return symv(__func__, handle, fill, n, alpha, a, lda, x, incx, beta, y, incy);                \
  }                                                                                               \
  cublasStatus_t cublas##X##symm(cublasHandle_t handle, cublasSideMode_t side,                    \
                                 cublasFillMode_t fill, int m, int n, const T* alpha, const T* a, \
                                 int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {    \
    return symm(__func__, handle, side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc);         \
  }                                                                                               \
  cublasStatus_t cublas##X##syrk(cublasHandle_t handle, cublasFillMode_t fill,                    \
                                 cublasOperation_t trans, int n, int k, const T* alpha,           \
                                 const T* a, int lda, const T* beta, T* c, int ldc) {             \
    return syrk(__func__, handle, fill, trans, n, k, alpha, a, lda, beta, c, ldc);                \
  }                                                                                               \
  cublasStatus_t cublas##X##geam(                                                                 \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,    \
      const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc) {   \
    return geam(__func__, handle, transa, transb, m, n, alpha, a, lda, beta, b, ldb, c, ldc);     \
  }                                                                                               \
  cublasStatus_t cublas##X##dgmm(cublasHandle_t handle, cublasSideMode_t side, int m, int n,      \
                                 const T* a, int lda, const T* x, int incx, T* c, int ldc) {      \
    return dgmm(__func__, handle, side, m, n, a, lda, x, incx, c, ldc);                           \
  }

#define GER(name, T, conjugates)                                                               \
  cublasStatus_t cublas##name(cublasHandle_t handle, int m, int n, const T* alpha, const T* x, \
                              int incx, const T* y, int incy, T* a, int lda) {                 \
    return ger(__func__, handle, m, n, alpha, x, incx, y, incy, a, lda, conjugates);           \
  }

#define XT_GEMM(X, T)                                                                              \
  cublasStatus_t cublasXt##X##gemm(cublasXtHandle_t handle, cublasOperation_t transa,              \
                                   cublasOperation_t transb, size_t m, size_t n, size_t k,         \
                                   const T* alpha, const T* a, size_t lda, const T* b, size_t ldb, \
                                   const T* beta, T* c, size_t ldc) {                              \
    return xt_gemm(__func__, handle, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c,      \
                   ldc);                                                                           \
  }
// NOLINTEND(bugprone-macro-parentheses)

PRODUCTS(H, __half)
ROUTINES(S, float)
ROUTINES(D, double)
ROUTINES(C, cuComplex)
ROUTINES(Z, cuDoubleComplex)
GER(Sger, float, false)
GER(Dger, double, false)
GER(Cgeru, cuComplex, false)
GER(Cgerc, cuComplex, true)
GER(Zgeru, cuDoubleComplex, false)
GER(Zgerc, cuDoubleComplex, true)
XT_GEMM(S, float)
XT_GEMM(D, double)

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, GEMM_SHAPE, const float* alpha, const void* a,
                             cudaDataType a_type, int lda, const void* b, cudaDataType b_type,
                             int ldb, const float* beta, void* c, cudaDataType c_type, int ldc) {
  return gemm(__func__, handle, {transa, transb, m, n, k}, alpha, {{a, a_type}, lda},
              {{b, b_type}, ldb}, beta, {{c, c_type}, ldc});
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, GEMM_SHAPE, const void* alpha, const void* a,
                            cudaDataType a_type, int lda, const void* b, cudaDataType b_type,
                            int ldb, const void* beta, void* c, cudaDataType c_type, int ldc,
                            cublasComputeType_t compute, cublasGemmAlgo_t /*algorithm*/) {
  const cudaDataType scale = scale_type(compute, c_type);
  return gemm(__func__, handle, {transa, transb, m, n, k}, {alpha, scale}, {{a, a_type}, lda},
              {{b, b_type}, ldb}, {beta, scale}, {{c, c_type}, ldc});
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, GEMM_SHAPE, const void* alpha,
                                   const void* const* a, cudaDataType a_type, int lda,
                                   const void* const* b, cudaDataType b_type, int ldb,
                                   const void* beta, void* const* c, cudaDataType c_type, int ldc,
                                   int batch, cublasComputeType_t compute,
                                   cublasGemmAlgo_t /*algorithm*/) {
  const cudaDataType scale = scale_type(compute, c_type);
  return gemm(__func__, handle, {transa, transb, m, n, k, batch}, {alpha, scale},
              listed({a, a_type}, lda), listed({b, b_type}, ldb), {beta, scale},
              listed({c, c_type}, ldc));
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, GEMM_SHAPE, const void* alpha,
                                          const void* a, cudaDataType a_type, int lda,
                                          long long stride_a, const void* b, cudaDataType b_type,
                                          int ldb, long long stride_b, const void* beta, void* c,
                                          cudaDataType c_type, int ldc, long long stride_c,
                                          int batch, cublasComputeType_t compute,
                                          cublasGemmAlgo_t /*algorithm*/) {
  const cudaDataType scale = scale_type(compute, c_type);
  return gemm(__func__, handle, {transa, transb, m, n, k, batch}, {alpha, scale},
              {{a, a_type}, lda, stride_a}, {{b, b_type}, ldb, stride_b}, {beta, scale},
              {{c, c_type}, ldc, stride_c});
}

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle) {
  return run_routine(__func__, [&] { *handle = XtContexts::create({}); });
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) {
  return destroy_handle<XtContexts>(__func__, handle) ? CUBLAS_STATUS_SUCCESS
                                                      : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int* devices) {
  return run_xt(__func__, handle, [&] {
    if (count < 1 || !std::all_of(devices, devices + count, is_device)) throw InvalidValue{};
  });
}

cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int size) {
  return run_xt(__func__, handle, [&] {
    if (size < 1) throw InvalidValue{};
  });
}
