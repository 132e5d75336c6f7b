// The operands of cuBLAS. Their type is a value, so that one routine serves all types.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "emulator/api/operand.hpp"
#include "emulator/include/cublas_v2.h"

namespace kassay::emulator {

/// Holds a value of any of the types exactly.
using Number = std::complex<double>;
using Index = std::int64_t;

/// Throws a Fault if the type is not supported.
std::size_t size_of(cudaDataType type);
Number load(const void* data, cudaDataType type);
void store(void* data, cudaDataType type, Number value);

/// What a routine throws when an argument is invalid, which is no finding.
struct InvalidValue {};

/// The pointer to an operand, with its type.
struct Typed {
  Typed(const void* data, cudaDataType type) : data(const_cast<void*>(data)), type(type) {}
  Typed(const int* data) : Typed(data, CUDA_R_32I) {}
  Typed(const __half* data) : Typed(data, CUDA_R_16F) {}
  Typed(const float* data) : Typed(data, CUDA_R_32F) {}
  Typed(const double* data) : Typed(data, CUDA_R_64F) {}
  Typed(const cuComplex* data) : Typed(data, CUDA_C_32F) {}
  Typed(const cuDoubleComplex* data) : Typed(data, CUDA_C_64F) {}
  // A batch's array of pointers has the type of its matrices.
  Typed(const void* const* list, cudaDataType type) : Typed(static_cast<const void*>(list), type) {}
  template <class T>
  Typed(T* const* list)
      : Typed(static_cast<const void*>(list), Typed(static_cast<T*>(nullptr)).type) {}

  void* data;
  cudaDataType type;
};

/// A view of memory. Call `read` or `write` to check its elements before using them.
class Matrix {
 public:
  /// Column-major. The size is that after the operation. These throw InvalidValue.
  Matrix(const char* role, Typed start, Index rows, Index columns, Index leading,
         cublasOperation_t operation = CUBLAS_OP_N);
  static Matrix vector(const char* role, Typed start, Index size, Index increment);

  Index rows() const { return rows_; }
  Index columns() const { return columns_; }
  cudaDataType type() const { return type_; }
  bool is_empty() const { return rows_ == 0 || columns_ == 0; }

  Matrix transposed() const;
  Matrix conjugated(bool is_conjugated = true) const;
  /// The same view of other memory, or of that which is some elements further on.
  Matrix at_address(void* data) const;
  Matrix shifted(Index elements) const;
  /// Its pageable memory is then no fault.
  Matrix allowed_on_host() const;

  /// These may be limited to a triangle, with or without the diagonal.
  void read(cublasFillMode_t fill = CUBLAS_FILL_MODE_FULL, bool has_diagonal = true) const;
  void write(cublasFillMode_t fill = CUBLAS_FILL_MODE_FULL) const;

  Number operator()(Index row, Index column = 0) const {
    const Number value = load(address(row, column), type_);
    return is_conjugated_ ? std::conj(value) : value;
  }
  void set(Index row, Index column, Number value) const {
    store(address(row, column), type_, value);
  }

  template <class Action>
  void for_each(Action action) const {
    for (Index column = 0; column < columns_; ++column) {
      for (Index row = 0; row < rows_; ++row) action(row, column);
    }
  }

 private:
  char* address(Index row, Index column) const {
    return data_ + row * row_step_ + column * column_step_;
  }
  void check(void (Operand::*action)(size_t, size_t) const, cublasFillMode_t fill,
             bool has_diagonal) const;

  const char* role_;
  char* data_;
  cudaDataType type_;
  Index rows_, columns_;
  Index row_step_, column_step_;  ///< In bytes.
  bool is_conjugated_ = false, is_allowed_on_host_ = false;
};

inline bool is_in(cublasFillMode_t fill, Index row, Index column) {
  return fill == CUBLAS_FILL_MODE_FULL ||
         (fill == CUBLAS_FILL_MODE_LOWER ? row >= column : row <= column);
}

/// A matrix with memory of its own, which starts as zeros and needs no checks.
class Dense : public Matrix {
 public:
  Dense(cudaDataType type, Index rows, Index columns);
  Dense(Dense&&) = default;

  template <class T>
  T* data() {
    return reinterpret_cast<T*>(storage_.data());
  }

 private:
  std::vector<std::byte> storage_;
};

/// In single precision unless an operand is of doubles, complex numbers or integers.
Dense product_of(const Matrix& left, const Matrix& right);

}  // namespace kassay::emulator
