#include "emulator/libraries/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "emulator/api/streams.hpp"
#include "emulator/include/emulated/narrow.hpp"

namespace kassay::emulator {
namespace {

template <class T>
T& as(const void* data) {
  return *static_cast<T*>(const_cast<void*>(data));
}

template <class T>
std::vector<T> elements_of(const Matrix& matrix) {
  std::vector<T> elements(matrix.rows() * matrix.columns());
  matrix.for_each([&](Index row, Index column) {
    if constexpr (std::is_same_v<T, Number>) {
      elements[row + column * matrix.rows()] = matrix(row, column);
    } else {
      elements[row + column * matrix.rows()] = static_cast<T>(matrix(row, column).real());
    }
  });
  return elements;
}

/// Adds to `sum` four columns, each times its factor. They are added in order and never fused, so
/// that every processor gives one result.
template <class T>
#if defined(__x86_64__) && !defined(__clang__)
[[gnu::target_clones("avx2", "default")]]
#endif
void add_columns(T* __restrict sum, const T* columns, Index leading, const T* factors, Index rows) {
  const T a = factors[0], b = factors[1], c = factors[2], d = factors[3];
  for (Index i = 0; i < rows; ++i) {
    sum[i] = sum[i] + a * columns[i] + b * columns[leading + i] + c * columns[2 * leading + i] +
             d * columns[3 * leading + i];
  }
}

template <class T>
Dense product_in(cudaDataType type, const Matrix& left, const Matrix& right) {
  const Index m = left.rows(), n = right.columns(), k = left.columns();
  const std::vector<T> a = elements_of<T>(left), b = elements_of<T>(right);
  Dense product(type, m, n);
  T* const c = product.data<T>();
  // A tile of the left operand stays in the cache while it meets every column of the right.
  constexpr Index tile_rows = 512, tile_depth = 64;
  for (Index top = 0; top < m; top += tile_rows) {
    const Index rows = std::min(tile_rows, m - top);
    for (Index start = 0; start < k; start += tile_depth) {
      const Index end = std::min(start + tile_depth, k);
      for (Index j = 0; j < n; ++j) {
        T* const sum = c + top + j * m;
        Index l = start;
        for (; l + 4 <= end; l += 4) add_columns(sum, &a[top + l * m], m, &b[l + j * k], rows);
        for (; l < end; ++l) {
          for (Index i = 0; i < rows; ++i) sum[i] += b[l + j * k] * a[top + i + l * m];
        }
      }
    }
  }
  return product;
}

}  // namespace

// clang-format off
std::size_t size_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I: return 1;
    case CUDA_R_16F: case CUDA_R_16BF: return 2;
    case CUDA_R_32F: case CUDA_R_32I: return 4;
    case CUDA_R_64F: case CUDA_C_32F: return 8;
    case CUDA_C_64F: return 16;
    default: throw unsupported("cuBLAS on data of type " + std::to_string(type));
  }
}

Number load(const void* data, cudaDataType type) {
  switch (type) {
    case CUDA_R_8I: return as<std::int8_t>(data);
    case CUDA_R_16F: return widen(Format::half, as<std::uint16_t>(data));
    case CUDA_R_16BF: return widen(Format::bfloat, as<std::uint16_t>(data));
    case CUDA_R_32F: return as<float>(data);
    case CUDA_R_32I: return as<int>(data);
    case CUDA_R_64F: return as<double>(data);
    case CUDA_C_32F: return as<std::complex<float>>(data);
    default: return as<Number>(data);
  }
}

void store(void* data, cudaDataType type, Number value) {
  const double real = value.real();
  switch (type) {
    case CUDA_R_8I: as<std::int8_t>(data) = to_integer<std::int8_t>(real, Rounding::nearest); break;
    case CUDA_R_16F: as<std::uint16_t>(data) = narrow(Format::half, real); break;
    case CUDA_R_16BF: as<std::uint16_t>(data) = narrow(Format::bfloat, real); break;
    case CUDA_R_32F: as<float>(data) = static_cast<float>(real); break;
    case CUDA_R_32I: as<int>(data) = to_integer<int>(real, Rounding::nearest); break;
    case CUDA_R_64F: as<double>(data) = real; break;
    case CUDA_C_32F: as<std::complex<float>>(data) = value; break;
    default: as<Number>(data) = value;
  }
}
// clang-format on

Matrix::Matrix(const char* role, Typed start, Index rows, Index columns, Index leading,
               cublasOperation_t operation)
    : role_(role),
      data_(static_cast<char*>(start.data)),
      type_(start.type),
      rows_(rows),
      columns_(columns),
      row_step_(size_of(type_)),
      column_step_(leading * row_step_),
      is_conjugated_(operation == CUBLAS_OP_C) {
  const Index stored_rows = operation == CUBLAS_OP_N ? rows : columns;
  if (rows < 0 || columns < 0 || leading < std::max<Index>(1, stored_rows) ||
      operation > CUBLAS_OP_C)
    throw InvalidValue{};
  if (operation != CUBLAS_OP_N) std::swap(row_step_, column_step_);
}

/// With a negative increment, the last element comes first in memory.
Matrix Matrix::vector(const char* role, Typed start, Index size, Index increment) {
  size = std::max<Index>(size, 0);
  Matrix column(role, start, size, 1, size + 1);
  if (increment < 0) column = column.shifted((1 - size) * increment);
  column.row_step_ *= increment;
  return column;
}

Matrix Matrix::transposed() const {
  Matrix view = *this;
  std::swap(view.rows_, view.columns_);
  std::swap(view.row_step_, view.column_step_);
  return view;
}

Matrix Matrix::conjugated(bool is_conjugated) const {
  Matrix view = *this;
  view.is_conjugated_ ^= is_conjugated;
  return view;
}

Matrix Matrix::at_address(void* data) const {
  Matrix view = *this;
  view.data_ = static_cast<char*>(data);
  return view;
}

Matrix Matrix::shifted(Index elements) const {
  return at_address(data_ + elements * static_cast<Index>(size_of(type_)));
}

Matrix Matrix::allowed_on_host() const {
  Matrix view = *this;
  view.is_allowed_on_host_ = true;
  return view;
}

void Matrix::read(cublasFillMode_t fill, bool has_diagonal) const {
  check(&Operand::read, fill, has_diagonal);
}

void Matrix::write(cublasFillMode_t fill) const { check(&Operand::write, fill, true); }

void Matrix::check(void (Operand::*action)(size_t, size_t) const, cublasFillMode_t fill,
                   bool has_diagonal) const {
  if (is_empty() || (is_allowed_on_host_ && find_buffer(data_) == nullptr)) return;
  const auto size = static_cast<Index>(size_of(type_));
  const auto [first, last] = std::minmax({address(0, 0), address(rows_ - 1, columns_ - 1)});
  const Operand operand(role_, first, last - first + size);
  // Runs that touch are checked as one.
  const bool is_by_rows = row_step_ != size && column_step_ == size;
  const Index lines = is_by_rows ? rows_ : columns_, length = is_by_rows ? columns_ : rows_;
  const bool is_packed = is_by_rows || row_step_ == size;
  for (Index line = 0; line < lines; ++line) {
    Index begin = 0, end = length;
    if (fill != CUBLAS_FILL_MODE_FULL && (fill == CUBLAS_FILL_MODE_LOWER) != is_by_rows) {
      begin = line + (has_diagonal ? 0 : 1);
    } else if (fill != CUBLAS_FILL_MODE_FULL) {
      end = line + (has_diagonal ? 1 : 0);
    }
    const Index run = is_packed ? end - begin : 1;
    for (Index i = begin; i < end; i += run)
      (operand.*action)((is_by_rows ? address(line, i) : address(i, line)) - first, run * size);
  }
}

Dense::Dense(cudaDataType type, Index rows, Index columns)
    : Matrix("", {static_cast<void*>(nullptr), type}, rows, columns, std::max<Index>(rows, 1)),
      storage_(rows * columns * size_of(type)) {
  Matrix::operator=(at_address(storage_.data()));
}

Dense product_of(const Matrix& left, const Matrix& right) {
  const auto has = [&](cudaDataType type) { return left.type() == type || right.type() == type; };
  if (has(CUDA_C_32F) || has(CUDA_C_64F)) return product_in<Number>(CUDA_C_64F, left, right);
  if (has(CUDA_R_64F) || has(CUDA_R_8I)) return product_in<double>(CUDA_R_64F, left, right);
  return product_in<float>(CUDA_R_32F, left, right);
}

}  // namespace kassay::emulator
