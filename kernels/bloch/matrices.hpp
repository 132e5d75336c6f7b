// 3 by 3 arithmetic, and the batched kernels' work on one item.
#pragma once

#include "kassay/bloch.hpp"

namespace kassay::bloch {

using Vector = std::array<double, 3>;
using Matrix = std::array<double, 9>;  ///< By rows.

/// A row of a matrix times a vector whose elements are `stride` apart.
constexpr double row_times(const double* row, const double* column, int stride = 1) {
  return row[0] * column[0] + row[1] * column[stride] + row[2] * column[2 * stride];
}

constexpr Vector scale(double s, const Vector& v) { return {s * v[0], s * v[1], s * v[2]}; }

constexpr Vector transform(const Matrix& a, const Vector& v) {
  return {row_times(&a[0], v.data()), row_times(&a[3], v.data()), row_times(&a[6], v.data())};
}

constexpr Matrix multiply(const Matrix& a, const Matrix& b) {
  Matrix product{};
  for (int k = 0; k < 9; ++k) product[k] = row_times(&a[k - k % 3], &b[k % 3], 3);
  return product;
}

template <class Item>
constexpr Item load(const double* batch, Index i) {
  Item item{};
  for (std::size_t k = 0; k < item.size(); ++k) item[k] = batch[i * item.size() + k];
  return item;
}

template <class Item>
constexpr void store(const Item& item, double* batch, Index i) {
  for (std::size_t k = 0; k < item.size(); ++k) batch[i * item.size() + k] = item[k];
}

constexpr void scale_vector(const ScaleVectors& a, Index i) {
  store(scale(a.s[i], load<Vector>(a.v.data(), i)), a.v.data(), i);
}

constexpr void multiply_matrix(const MultiplyMatrices& a, Index i) {
  store(multiply(load<Matrix>(a.a.data(), i), load<Matrix>(a.b.data(), i)), a.product.data(), i);
}

constexpr void apply_matrix(const ApplyMatrices& a, Index i) {
  store(transform(load<Matrix>(a.a.data(), i), load<Vector>(a.v.data(), i)), a.result.data(), i);
}

}  // namespace kassay::bloch
