// cuBLAS's triangular solutions, and its batches of LU factorisations and inverses.
#include <cmath>
#include <vector>

#include "emulator/libraries/blas.hpp"

using namespace kassay::emulator;

namespace {

cublasFillMode_t flipped(cublasFillMode_t fill) {
  return fill == CUBLAS_FILL_MODE_LOWER ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

struct Triangle {
  Matrix a;
  cublasFillMode_t fill;
  bool has_diagonal;  ///< Otherwise that is all ones.

  /// Overwrites b with the x for which a x = alpha b.
  void solve(Number alpha, const Matrix& b) const {
    const Index n = a.rows();
    const bool is_lower = fill == CUBLAS_FILL_MODE_LOWER;
    std::vector<Number> x(n);
    for (Index column = 0; column < b.columns(); ++column) {
      for (Index i = 0; i < n; ++i) x[i] = alpha * b(i, column);
      for (Index step = 0; step < n; ++step) {
        const Index j = is_lower ? step : n - 1 - step;
        if (has_diagonal) x[j] /= a(j, j);
        for (Index i = is_lower ? j + 1 : 0; i < (is_lower ? n : j); ++i) x[i] -= a(i, j) * x[j];
        b.set(j, column, x[j]);
      }
    }
  }

  void check_and_solve(Number alpha, const Matrix& b) const {
    b.read();
    b.write();
    a.read(fill, has_diagonal);
    solve(alpha, b);
  }
};

Triangle triangle_of(Typed a, int n, int lda, cublasFillMode_t fill, cublasOperation_t trans,
                     cublasDiagType_t diagonal) {
  return {{"matrix A", a, n, n, lda, trans},
          trans == CUBLAS_OP_N ? fill : flipped(fill),
          diagonal == CUBLAS_DIAG_NON_UNIT};
}

cublasStatus_t trsv(const char* name, cublasHandle_t handle, cublasFillMode_t fill,
                    cublasOperation_t trans, cublasDiagType_t diagonal, int n, Typed a, int lda,
                    Typed x, int incx) {
  return run_routine(name, handle, [&](const Routine& routine) {
    if (incx == 0) throw InvalidValue{};
    routine.queue(n, [triangle = triangle_of(a, n, lda, fill, trans, diagonal),
                      vector = Matrix::vector("vector x", x, n, incx)] {
      triangle.check_and_solve(1, vector);
    });
  });
}

cublasStatus_t trsm(const char* name, cublasHandle_t handle, cublasSideMode_t side,
                    cublasFillMode_t fill, cublasOperation_t trans, cublasDiagType_t diagonal,
                    int m, int n, Typed alpha, Typed a, int lda, Typed b, int ldb) {
  return run_routine(name, handle, [&](const Routine& routine) {
    Triangle triangle =
        triangle_of(a, side == CUBLAS_SIDE_LEFT ? m : n, lda, fill, trans, diagonal);
    Matrix sides("matrix B", b, m, n, ldb);
    if (side == CUBLAS_SIDE_RIGHT) {
      triangle = {triangle.a.transposed(), flipped(triangle.fill), triangle.has_diagonal};
      sides = sides.transposed();
    }
    routine.queue(Index{m} * n,
                  [=, alpha = routine.scalar(alpha)] { triangle.check_and_solve(alpha(), sides); });
  });
}

void swap_rows(const Matrix& a, Index first, Index second) {
  for (Index j = 0; j < a.columns(); ++j) {
    const Number kept = a(first, j);
    a.set(first, j, a(second, j));
    a.set(second, j, kept);
  }
}

/// The place, counted from 1, of the first zero on the diagonal, or 0.
int first_zero(const Matrix& a) {
  for (int i = 0; i < a.rows(); ++i) {
    if (a(i, i) == 0.0) return i + 1;
  }
  return 0;
}

/// With no pivots, rows are not exchanged.
void factorise(const Matrix& a, const Matrix& pivots) {
  const auto magnitude = [](Number value) {
    return std::abs(value.real()) + std::abs(value.imag());
  };
  const Index n = a.rows();
  for (Index k = 0; k < n; ++k) {
    if (!pivots.is_empty()) {
      Index best = k;
      for (Index i = k + 1; i < n; ++i)
        best = magnitude(a(i, k)) > magnitude(a(best, k)) ? i : best;
      pivots.set(k, 0, static_cast<double>(best + 1));
      swap_rows(a, k, best);
    }
    if (a(k, k) == 0.0) continue;
    for (Index i = k + 1; i < n; ++i) {
      a.set(i, k, a(i, k) / a(k, k));
      for (Index j = k + 1; j < n; ++j) a.set(i, j, a(i, j) - a(i, k) * a(k, j));
    }
  }
}

void invert(const Matrix& factors, const Matrix& pivots, const Matrix& inverse) {
  inverse.for_each([&](Index i, Index j) { inverse.set(i, j, i == j ? 1 : 0); });
  for (Index k = 0; k < pivots.rows(); ++k) {
    const auto row = static_cast<Index>(pivots(k).real());
    if (row < 1 || row > inverse.rows())
      throw Fault{Kind::overrun, "a pivot is not the number of a row"};
    swap_rows(inverse, k, row - 1);
  }
  Triangle{factors, CUBLAS_FILL_MODE_LOWER, false}.solve(1, inverse);
  Triangle{factors, CUBLAS_FILL_MODE_UPPER, true}.solve(1, inverse);
}

Batch squares(const char* role, Typed pointers, int n, int leading) {
  return {{role, pointers, n, n, leading}, 0, pointers.data};
}

Batch pivot_lists(const int* pivots, int n) {
  return {Matrix::vector("pivots", pivots, pivots == nullptr ? 0 : n, 1), n};
}

cublasStatus_t getrf(const char* name, cublasHandle_t handle, int n, Typed a, int lda, int* pivots,
                     int* info, int count) {
  return run_routine(name, handle, [&](const Routine& routine) {
    routine.queue(Index{n} * count, [=, matrices = squares("matrix A", a, n, lda),
                                     lists = pivot_lists(pivots, n)] {
      const Matrix outcomes = Matrix::vector("info", info, info == nullptr ? 0 : count, 1);
      outcomes.write();
      for (Index i = 0; i < count; ++i) {
        const Matrix matrix = matrices[i];
        matrix.read();
        matrix.write();
        lists[i].write();
        factorise(matrix, lists[i]);
        if (!outcomes.is_empty()) outcomes.set(i, 0, first_zero(matrix));
      }
    });
  });
}

cublasStatus_t getri(const char* name, cublasHandle_t handle, int n, Typed a, int lda,
                     const int* pivots, Typed c, int ldc, int* info, int count) {
  return run_routine(name, handle, [&](const Routine& routine) {
    routine.queue(Index{n} * count,
                  [=, factors = squares("matrix A", a, n, lda),
                   inverses = squares("matrix C", c, n, ldc), lists = pivot_lists(pivots, n)] {
                    const Matrix outcomes = Matrix::vector("info", info, count, 1);
                    outcomes.write();
                    for (Index i = 0; i < count; ++i) {
                      factors[i].read();
                      lists[i].read();
                      inverses[i].write();
                      invert(factors[i], lists[i], inverses[i]);
                      outcomes.set(i, 0, first_zero(factors[i]));
                    }
                  });
  });
}

}  // namespace

#define TRIANGLE cublasFillMode_t fill, cublasOperation_t trans, cublasDiagType_t diagonal

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define ROUTINES(X, T)                                                                             \
  cublasStatus_t cublas##X##trsv(cublasHandle_t handle, TRIANGLE, int n, const T* a, int lda,      \
                                 T* x, int incx) {                                                 \
    return trsv(__func__, handle, fill, trans, diagonal, n, a, lda, x, incx);                      \
  }                                                                                                \
  cublasStatus_t cublas##X##trsm(cublasHandle_t handle, cublasSideMode_t side, TRIANGLE, int m,    \
                                 int n, const T* alpha, const T* a, int lda, T* b, int ldb) {      \
    return trsm(__func__, handle, side, fill, trans, diagonal, m, n, alpha, a, lda, b, ldb);       \
  }                                                                                                \
  cublasStatus_t cublas##X##getrfBatched(cublasHandle_t handle, int n, T* const* a, int lda,       \
                                         int* pivots, int* info, int batch) {                      \
    return getrf(__func__, handle, n, a, lda, pivots, info, batch);                                \
  }                                                                                                \
  cublasStatus_t cublas##X##getriBatched(cublasHandle_t handle, int n, const T* const* a, int lda, \
                                         const int* pivots, T* const* c, int ldc, int* info,       \
                                         int batch) {                                              \
    return getri(__func__, handle, n, a, lda, pivots, c, ldc, info, batch);                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

ROUTINES(S, float)
ROUTINES(D, double)
ROUTINES(C, cuComplex)
ROUTINES(Z, cuDoubleComplex)
