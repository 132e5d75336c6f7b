// The special functions that CUDA has and the C library lacks.
#include <cmath>
#include <numbers>

namespace kassay::emulator {
namespace {

constexpr long double slope_at_zero = 2 * std::numbers::inv_sqrtpi_v<long double>;

/// Newton's method, for a concave function.
template <class Step>
double solve(long double x, Step step) {
  for (int i = 0; i < 50; ++i) {
    const long double change = step(x);
    x -= change;
    if (std::abs(change) <= 1e-17L * std::abs(x)) break;
  }
  return static_cast<double>(x);
}

}  // namespace

double inverse_erfc(double y);

double inverse_erf(double y) {
  if (!(std::abs(y) <= 0.5))
    return std::abs(y) <= 1 ? std::copysign(inverse_erfc(1 - std::abs(y)), y) : NAN;
  return solve(y / slope_at_zero,
               [y](long double x) { return (std::erf(x) - y) * std::exp(x * x) / slope_at_zero; });
}

double inverse_erfc(double y) {
  if (std::isnan(y) || y < 0 || y > 2) return NAN;
  if (y >= 0.5) return y <= 1.5 ? inverse_erf(1 - y) : -inverse_erfc(2 - y);
  if (y == 0) return INFINITY;
  // The logarithm keeps the tail well conditioned.
  return solve(std::sqrt(-std::log(y)), [y](long double x) {
    const long double tail = std::erfc(x);
    return -std::log(tail / y) * tail * std::exp(x * x) / slope_at_zero;
  });
}

double scaled_erfc(double x) {
  const long double wide = x;
  if (!(x > 25)) return static_cast<double>(std::exp(wide * wide) * std::erfc(wide));
  long double sum = 1;  // The asymptotic series.
  for (int n = 10; n > 0; --n) sum = 1 - sum * (2 * n - 1) / (2 * wide * wide);
  return static_cast<double>(sum * slope_at_zero / (2 * wide));
}

double bessel_i(int order, double x) {
  const long double half = x / 2.0L;
  long double term = order == 0 ? 1 : half, sum = term;
  for (int n = 1; std::abs(term) > 1e-19L * std::abs(sum); ++n) {
    term *= half * half / n / (n + order);
    sum += term;
  }
  return std::isnan(x) ? x : static_cast<double>(sum);
}

}  // namespace kassay::emulator
