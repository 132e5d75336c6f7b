// The tables along z: wavenumbers, the stencil's reach, filters and damping profiles.
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <vector>

#include "kassay/pic/setup.hpp"
#include "kassay/pic/transform.hpp"
#include "kernels/runtime/complex.hpp"

namespace kassay::cpu {
namespace {

using std::numbers::pi;

double binomial_filter(double phase, Index passes, bool compensate) {
  const double s = std::pow(std::sin(phase / 2), 2);
  return std::pow(1 - s, passes) * (compensate ? 1 + passes * s : 1);
}

}  // namespace

void modified_kz(const ModifiedKz& a, Context& /*context*/) {
  const Index half = a.order / 2;
  for (Index j = 0; j < a.Nz; ++j) {
    const double phase = 2 * pi * (2 * j < a.Nz ? j : j - a.Nz) / a.Nz;
    a.kz[j] = a.kz_true[j] = phase / a.dz;
    a.shift[j] = {std::cos(phase), std::sin(phase)};
    if (a.order == -1) continue;
    double sum = 0, coefficient = -2;
    // The coefficients of a huge order underflow long before the last.
    for (Index n = 1; n <= half && coefficient != 0; ++n) {
      coefficient *= -static_cast<double>(half + 1 - n) / (half + n);
      sum += coefficient * std::sin(n * phase) / n;
    }
    // Rounding noise at the Nyquist wavenumber would escape the solver's tests for zero.
    a.kz[j] = 2 * j == a.Nz ? 0 : sum / a.dz;
  }
}

void guard_cells(const GuardCells& a, Context& context) {
  constexpr Index infinite_order_guards = 64;
  constexpr double k_perp = 0.5, threshold = 1e-16;
  if (a.order == -1) {
    a.n_guard() = infinite_order_guards;
    return;
  }
  std::vector<double> kz_true(a.Nz), kz(a.Nz);
  std::vector<Complex> shift(a.Nz), spectra(3 * a.Nz), stencils(3 * a.Nz);
  modified_kz(
      {a.Nz, a.order, a.dz, {kz_true.data(), {a.Nz}}, {kz.data(), {a.Nz}}, {shift.data(), {a.Nz}}},
      context);
  const View<Complex, 3> spectrum(spectra.data(), {1, a.Nz, 3});
  const View<Complex, 3> stencil(stencils.data(), {1, a.Nz, 3});
  for (Index j = 0; j < a.Nz; ++j) {
    const double k = std::sqrt(kz[j] * kz[j] + k_perp * k_perp), turn = k * si::c * a.dt;
    const double drift = a.galilean ? std::abs(a.V) * kz[j] * a.dt : 0;
    const Complex P{std::cos(drift), std::sin(drift)};
    spectrum(0, j, 0) = std::cos(turn) * P;
    spectrum(0, j, 1) = (std::sin(turn) * kz[j] / k) * P;
    spectrum(0, j, 2) = (std::sin(turn) * k_perp / k) * P;
  }
  ifft({spectrum, stencil}, context);
  for (Index j = 0; j < a.Nz / 2; ++j) {
    double squares = 0;
    for (const Complex value : stencil.slice(0).slice(j)) squares += (value * conj(value)).re;
    if (std::sqrt(squares) < threshold) {
      a.n_guard() = j + 1;
      return;
    }
  }
  throw std::invalid_argument("Nz is too small to hold the reach of a stencil of this order");
}

void filter_tables(const FilterTables& a, Context& /*context*/) {
  for (Index j = 0; j < a.filter_z.size(); ++j) {
    a.filter_z[j] = binomial_filter(a.kz_true[j] * a.dz, a.passes_z, a.compensate_z);
  }
  for (Index i = 0; i < a.filter_r.size(); ++i) {
    a.filter_r[i] = binomial_filter(a.kr[i] * a.dr, a.passes_r, a.compensate_r);
  }
}

void damping_profiles(const DampingProfiles& a, Context& /*context*/) {
  for (Index j = 0; j < a.z_profile.size(); ++j) {
    const Index depth = j - a.n_guard - a.n_inject;
    a.z_profile[j] = depth < 0               ? 0
                     : 2 * depth >= a.n_damp ? 1
                                             : std::pow(std::sin(pi * depth / a.n_damp), 2);
  }
  for (Index n = 0; n < a.n_pml; ++n) {
    const double depth = static_cast<double>(n) / a.n_pml;
    a.pml_profile[n] = std::exp(-4 * a.cdt_over_dr * depth * depth);
  }
}

}  // namespace kassay::cpu
