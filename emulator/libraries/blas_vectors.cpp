// cuBLAS's routines of level 1.
#include <cmath>

#include "emulator/libraries/blas.hpp"

using namespace kassay::emulator;

namespace {

/// As BLAS measures a complex number.
double magnitude(Number value) { return std::abs(value.real()) + std::abs(value.imag()); }

/// The routines of one vector take it as empty unless its increment is positive.
Matrix lone_vector(int n, Typed x, int incx) {
  return Matrix::vector("vector x", x, incx > 0 ? n : 0, incx);
}

cublasStatus_t reduce(const char* name, cublasHandle_t handle, int n, Typed x, int incx,
                      Typed result, double (*reduction)(const Matrix&)) {
  return run_routine(name, handle, [&](const Routine& routine) {
    routine.queue(n, result, [=, vector = lone_vector(n, x, incx)] {
      vector.read();
      return reduction(vector);
    });
  });
}

/// The first place, counted from 1, of the largest magnitude, or with `Sign` -1 of the smallest.
template <int Sign>
double place_of_extreme(const Matrix& x) {
  Index best = 0;
  for (Index i = 1; i < x.rows(); ++i)
    best = Sign * magnitude(x(i)) > Sign * magnitude(x(best)) ? i : best;
  return x.is_empty() ? 0 : static_cast<double>(best + 1);
}

double sum_of_magnitudes(const Matrix& x) {
  double sum = 0;
  for (Index i = 0; i < x.rows(); ++i) sum += magnitude(x(i));
  return sum;
}

double length_of(const Matrix& x) {
  long double sum = 0;  // The squares of doubles may overflow.
  for (Index i = 0; i < x.rows(); ++i) sum += std::norm(std::complex<long double>(x(i)));
  return static_cast<double>(std::sqrt(sum));
}

cublasStatus_t scale(const char* name, cublasHandle_t handle, int n, Typed alpha, Typed x,
                     int incx) {
  return run_routine(name, handle, [&](const Routine& routine) {
    routine.queue(n, [scalar = routine.scalar(alpha), vector = lone_vector(n, x, incx)] {
      const Number factor = scalar();
      vector.read();
      vector.write();
      for (Index i = 0; i < vector.rows(); ++i) vector.set(i, 0, factor * vector(i));
    });
  });
}

struct Pair {
  Pair(int n, Typed x, int incx, Typed y, int incy)
      : x(Matrix::vector("vector x", x, n, incx)), y(Matrix::vector("vector y", y, n, incy)) {}

  Index size() const { return x.rows(); }
  void read() const {
    x.read();
    y.read();
  }
  /// Checks that both change, and lets `change` do that to each pair of elements.
  void update(const std::function<void(Number&, Number&)>& change) const {
    read();
    x.write();
    y.write();
    for (Index i = 0; i < size(); ++i) {
      Number first = x(i), second = y(i);
      change(first, second);
      x.set(i, 0, first);
      y.set(i, 0, second);
    }
  }

  Matrix x, y;
};

cublasStatus_t axpy(const char* name, cublasHandle_t handle, int n, Typed alpha, Typed x, int incx,
                    Typed y, int incy) {
  return run_routine(name, handle, [&](const Routine& routine) {
    routine.queue(n, [scalar = routine.scalar(alpha), pair = Pair(n, x, incx, y, incy)] {
      const Number factor = scalar();
      pair.read();
      pair.y.write();
      for (Index i = 0; i < pair.size(); ++i) pair.y.set(i, 0, factor * pair.x(i) + pair.y(i));
    });
  });
}

cublasStatus_t copy(const char* name, cublasHandle_t handle, int n, Typed x, int incx, Typed y,
                    int incy) {
  return run_routine(name, handle, [&](const Routine& routine) {
    routine.queue(n, [pair = Pair(n, x, incx, y, incy)] {
      pair.x.read();
      pair.y.write();
      for (Index i = 0; i < pair.size(); ++i) pair.y.set(i, 0, pair.x(i));
    });
  });
}

cublasStatus_t exchange(const char* name, cublasHandle_t handle, int n, Typed x, int incx, Typed y,
                        int incy) {
  return run_routine(name, handle, [&](const Routine& routine) {
    routine.queue(n, [pair = Pair(n, x, incx, y, incy)] {
      pair.update([](Number& a, Number& b) { std::swap(a, b); });
    });
  });
}

cublasStatus_t rotate(const char* name, cublasHandle_t handle, int n, Typed x, int incx, Typed y,
                      int incy, Typed cosine, Typed sine) {
  return run_routine(name, handle, [&](const Routine& routine) {
    routine.queue(n, [pair = Pair(n, x, incx, y, incy), c = routine.scalar(cosine),
                      s = routine.scalar(sine)] {
      pair.update([c = c(), s = s()](Number& a, Number& b) {
        b = c * b - std::conj(s) * std::exchange(a, c * a + s * b);
      });
    });
  });
}

cublasStatus_t dot(const char* name, cublasHandle_t handle, int n, Typed x, int incx, Typed y,
                   int incy, Typed result, bool conjugates) {
  return run_routine(name, handle, [&](const Routine& routine) {
    routine.queue(n, result, [=, pair = Pair(n, x, incx, y, incy)] {
      pair.read();
      const Matrix left = pair.x.conjugated(conjugates);
      Number sum = 0;
      for (Index i = 0; i < pair.size(); ++i) sum += left(i) * pair.y(i);
      return sum;
    });
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define ROUTINES(X, x_, norm, T, Real)                                                           \
  cublasStatus_t cublasI##x_##amax(cublasHandle_t handle, int n, const T* x, int incx,           \
                                   int* result) {                                                \
    return reduce(__func__, handle, n, x, incx, result, place_of_extreme<1>);                    \
  }                                                                                              \
  cublasStatus_t cublasI##x_##amin(cublasHandle_t handle, int n, const T* x, int incx,           \
                                   int* result) {                                                \
    return reduce(__func__, handle, n, x, incx, result, place_of_extreme<-1>);                   \
  }                                                                                              \
  cublasStatus_t cublas##norm##asum(cublasHandle_t handle, int n, const T* x, int incx,          \
                                    Real* result) {                                              \
    return reduce(__func__, handle, n, x, incx, result, sum_of_magnitudes);                      \
  }                                                                                              \
  cublasStatus_t cublas##norm##nrm2(cublasHandle_t handle, int n, const T* x, int incx,          \
                                    Real* result) {                                              \
    return reduce(__func__, handle, n, x, incx, result, length_of);                              \
  }                                                                                              \
  cublasStatus_t cublas##X##axpy(cublasHandle_t handle, int n, const T* alpha, const T* x,       \
                                 int incx, T* y, int incy) {                                     \
    return axpy(__func__, handle, n, alpha, x, incx, y, incy);                                   \
  }                                                                                              \
  cublasStatus_t cublas##X##copy(cublasHandle_t handle, int n, const T* x, int incx, T* y,       \
                                 int incy) {                                                     \
    return copy(__func__, handle, n, x, incx, y, incy);                                          \
  }                                                                                              \
  cublasStatus_t cublas##X##swap(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy) { \
    return exchange(__func__, handle, n, x, incx, y, incy);                                      \
  }                                                                                              \
  cublasStatus_t cublas##X##rot(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy,    \
                                const Real* c, const T* s) {                                     \
    return rotate(__func__, handle, n, x, incx, y, incy, c, s);                                  \
  }                                                                                              \
  SCALE(X##scal, T, T)

#define SCALE(name, Factor, T)                                                                     \
  cublasStatus_t cublas##name(cublasHandle_t handle, int n, const Factor* alpha, T* x, int incx) { \
    return scale(__func__, handle, n, alpha, x, incx);                                             \
  }

#define DOT(name, T, conjugates)                                                              \
  cublasStatus_t cublas##name(cublasHandle_t handle, int n, const T* x, int incx, const T* y, \
                              int incy, T* result) {                                          \
    return dot(__func__, handle, n, x, incx, y, incy, result, conjugates);                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

ROUTINES(S, s, S, float, float)
ROUTINES(D, d, D, double, double)
ROUTINES(C, c, Sc, cuComplex, float)
ROUTINES(Z, z, Dz, cuDoubleComplex, double)
SCALE(Csscal, float, cuComplex)
SCALE(Zdscal, double, cuDoubleComplex)
DOT(Sdot, float, false)
DOT(Ddot, double, false)
DOT(Cdotu, cuComplex, false)
DOT(Cdotc, cuComplex, true)
DOT(Zdotu, cuDoubleComplex, false)
DOT(Zdotc, cuDoubleComplex, true)

cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void* x, cudaDataType x_type,
                            int incx, void* result, cudaDataType result_type,
                            cudaDataType /*execution*/) {
  return reduce(__func__, handle, n, {x, x_type}, incx, {result, result_type}, length_of);
}

cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void* x, cudaDataType x_type,
                           int incx, const void* y, cudaDataType y_type, int incy, void* result,
                           cudaDataType result_type, cudaDataType /*execution*/) {
  return dot(__func__, handle, n, {x, x_type}, incx, {y, y_type}, incy, {result, result_type},
             false);
}

cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void* alpha,
                            cudaDataType alpha_type, const void* x, cudaDataType x_type, int incx,
                            void* y, cudaDataType y_type, int incy, cudaDataType /*execution*/) {
  return axpy(__func__, handle, n, {alpha, alpha_type}, {x, x_type}, incx, {y, y_type}, incy);
}

cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void* alpha,
                            cudaDataType alpha_type, void* x, cudaDataType x_type, int incx,
                            cudaDataType /*execution*/) {
  return scale(__func__, handle, n, {alpha, alpha_type}, {x, x_type}, incx);
}
