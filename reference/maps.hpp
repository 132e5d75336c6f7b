// Shows a kernel's arguments to Eigen.
#pragma once

#include <Eigen/Core>
#include <complex>

#include "kassay/view.hpp"

namespace kassay::reference {

using Number = std::complex<double>;
inline constexpr Number I{0, 1};

inline double* native(double* data) { return data; }
inline const double* native(const double* data) { return data; }
inline Number* native(Complex* data) { return reinterpret_cast<Number*>(data); }
inline const Number* native(const Complex* data) { return reinterpret_cast<const Number*>(data); }

/// One element, as a number with the usual arithmetic.
inline Number& number(Complex& value) { return *native(&value); }
inline Number number(const Complex& value) { return {value.re, value.im}; }

template <class T>
auto map(T* data, Index rows, Index columns) {
  using Array =
      Eigen::Array<std::remove_const_t<T>, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  return Eigen::Map<std::conditional_t<std::is_const_v<T>, const Array, Array>>(data, rows,
                                                                                columns);
}

/// All of a view's elements, as one row.
template <class T, int Rank>
auto flat(View<T, Rank> view) {
  return map(native(view.data()), 1, view.size());
}

template <class T>
auto table(View<T, 2> view) {
  return map(native(view.data()), view.extent(0), view.extent(1));
}

/// One mode of a field, with z down and r across.
template <class T>
auto mode(View<T, 3> field, Index m) {
  return table(field.slice(m));
}

/// Calls body(m, j, n) for every element of a field.
template <class T, class Body>
void for_each_element(View<T, 3> field, const Body& body) {
  for (Index m = 0; m < field.extent(0); ++m) {
    for (Index j = 0; j < field.extent(1); ++j) {
      for (Index n = 0; n < field.extent(2); ++n) body(m, j, n);
    }
  }
}

}  // namespace kassay::reference
