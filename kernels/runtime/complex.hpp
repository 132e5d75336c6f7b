// Complex arithmetic for host and device. std::complex does not compile for the device.
#pragma once

#include "kassay/view.hpp"

namespace kassay {

constexpr Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
constexpr Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
constexpr Complex operator-(Complex a) { return {-a.re, -a.im}; }
constexpr Complex operator*(double s, Complex a) { return {s * a.re, s * a.im}; }
constexpr Complex operator*(Complex a, Complex b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
constexpr void operator+=(Complex& a, Complex b) { a = a + b; }
constexpr void operator*=(Complex& a, double s) { a = s * a; }
constexpr void operator*=(Complex& a, Complex b) { a = a * b; }

constexpr Complex conj(Complex a) { return {a.re, -a.im}; }
constexpr Complex times_i(Complex a) { return {-a.im, a.re}; }

/// Real and imaginary parts in turn.
inline double* parts(Complex* values) { return reinterpret_cast<double*>(values); }
inline const double* parts(const Complex* values) {
  return reinterpret_cast<const double*>(values);
}

/// a to the power n >= 0, by squaring.
constexpr Complex power(Complex a, std::uint64_t n) {
  Complex result{1, 0};
  for (; n > 0; n /= 2, a *= a) {
    if (n % 2 == 1) result *= a;
  }
  return result;
}

}  // namespace kassay
