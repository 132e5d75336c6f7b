// The coefficients of Lehe et al., Phys. Rev. E 94 (2016) 053305.
#include <cmath>
#include <complex>

#include "kassay/pic/setup.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {
namespace {

using Number = std::complex<double>;

Complex stored(Number value) { return {value.real(), value.imag()}; }

/// What depends on kz alone.
struct Frame {
  double kappa;
  Number theta, T_eb, T_cc;
};

struct Integrals {
  Number X1, X2, X3;
};

Integrals integrals(const Frame& f, double omega, double C, double S_w, double dt) {
  const double omega2 = omega * omega;
  if (omega == 0) return {dt * dt / 2, dt * dt / 6, -dt * dt / 3};
  if (f.kappa == 0) return {(1 - C) / omega2, (1 - S_w / dt) / omega2, (C - S_w / dt) / omega2};
  const double delta = omega2 - f.kappa * f.kappa, bend = f.kappa * f.kappa / omega2 * (1 - C);
  const Number drift{0, f.kappa * S_w}, gap = 1.0 - f.theta;
  return {(1.0 - f.theta * C + f.theta * drift) / (f.T_cc * delta),
          (1.0 + f.theta * (drift + bend) / gap) / delta,
          f.T_eb * (C + (f.theta * drift + bend) / gap) / delta};
}

void fill_row(const PsatdCoefficients& a, Index j) {
  const double kappa = a.kz[j] * a.V;
  const Number theta = std::polar(1.0, kappa * a.dt), i_kappa{0, kappa};
  const Frame frame = a.galilean ? Frame{kappa, theta, theta, 1}
                                 : Frame{kappa, theta, 1, std::polar(1.0, kappa * a.dt / 2)};
  a.T_eb[j] = stored(frame.T_eb);
  a.T_cc[j] = stored(frame.T_cc);
  a.T_rho[j] = stored(kappa == 0 ? -a.dt : (1.0 - theta) / (i_kappa * frame.T_cc));
  a.j_corr_coef[j] = stored(kappa == 0 ? 1 / a.dt : -i_kappa / (1.0 - theta));

  constexpr double c2 = si::c * si::c;
  for (Index m = 0; m < a.kr.extent(0); ++m) {
    for (Index n = 0; n < a.kr.extent(1); ++n) {
      const double omega = si::c * std::sqrt(a.kz[j] * a.kz[j] + a.kr(m, n) * a.kr(m, n));
      const double C = a.C(m, j, n) = std::cos(omega * a.dt);
      const double S_w = a.S_w(m, j, n) = omega == 0 ? a.dt : std::sin(omega * a.dt) / omega;
      const auto [X1, X2, X3] = integrals(frame, omega, C, S_w, a.dt);
      a.j_coef(m, j, n) = stored(si::mu0 * c2 * X1);
      a.rho_next_coef(m, j, n) = stored(c2 / si::epsilon0 * X2);
      a.rho_prev_coef(m, j, n) = stored(c2 / si::epsilon0 * X3);
    }
  }
}

}  // namespace

void psatd_coefficients(const PsatdCoefficients& a, Context& context) {
  parallel_for(context, a.kz.size(), [&](Index j) { fill_row(a, j); }, 16);
}

}  // namespace kassay::cpu
