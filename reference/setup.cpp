#include <Eigen/QR>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <vector>

#include "reference/maps.hpp"
#include "reference/pic.hpp"

namespace kassay::reference {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using std::numbers::pi;

double bessel(Index order, long double x) {
  return static_cast<double>(jnl(static_cast<int>(order), x));
}

/// The alpha of mode m, by bisection.
VectorXd bessel_zeros(Index m, Index count) {
  VectorXd zeros = VectorXd::Zero(count);
  for (Index found = m == 0 ? 0 : 1, start = m + 1; found < count; ++start) {
    auto low = static_cast<long double>(start), high = low + 1;
    const bool positive = bessel(m, low) > 0;
    if (positive == (bessel(m, high) > 0)) continue;
    for (int halving = 0; halving < 60; ++halving) {
      const long double middle = (low + high) / 2;
      ((bessel(m, middle) > 0) == positive ? low : high) = middle;
    }
    zeros[found++] = static_cast<double>(low);
  }
  return zeros;
}

struct HankelPair {
  MatrixXd M, invM;
};

HankelPair hankel_pair(Index m, Index p, const VectorXd& alpha, double rmax) {
  const Index Nr = alpha.size();
  HankelPair pair{MatrixXd::Zero(Nr, Nr), MatrixXd::Zero(Nr, Nr)};
  for (Index n = 0; n < Nr; ++n) {
    const double r = (n + 0.5) / Nr;  // In units of rmax.
    for (Index a = m == 0 ? 0 : 1; a < Nr; ++a) {
      pair.invM(a, n) = bessel(p, alpha[a] * r) / std::pow(bessel(p == m ? p + 1 : p, alpha[a]), 2);
    }
    if (m >= 1 && p == m - 1) pair.invM(0, n) = std::pow(r, m - 1);
  }
  pair.invM /= pi * rmax * rmax;
  const Index rank = m >= 1 && p != m - 1 ? Nr - 1 : Nr;
  const MatrixXd transposed = pair.invM.bottomRows(rank).transpose();
  const MatrixXd solution = transposed.householderQr().solve(MatrixXd::Identity(Nr, Nr));
  pair.M.rightCols(rank) = solution.transpose();
  return pair;
}

}  // namespace

void hankel_matrices(const HankelMatrices& a) {
  for (Index m = 0; m < a.Nm; ++m) {
    const VectorXd alpha = bessel_zeros(m, a.Nr);
    table(a.kr).row(m) = alpha.transpose() / a.rmax;
    for (Index order = 0; order < 3; ++order) {
      const HankelPair pair = hankel_pair(m, m - 1 + order, alpha, a.rmax);
      mode(a.M.slice(order), m) = pair.M;
      mode(a.invM.slice(order), m) = pair.invM;
    }
  }
}

void cell_volumes(const CellVolumes& a) {
  const double dr = a.rmax / a.Nr;
  for (Index m = 0; m < a.Nm; ++m) {
    VectorXd v = 2 * pi * dr * dr * a.dz * VectorXd::LinSpaced(a.Nr, 0.5, a.Nr - 0.5);
    if (m == 0 && a.use_modified_volume) {
      const VectorXd alpha = bessel_zeros(0, a.Nr);
      const VectorXd integrals = alpha.unaryExpr([](double x) { return 2 / (x * bessel(1, x)); });
      v = a.dz * hankel_pair(0, 0, alpha, a.rmax).M.lazyProduct(integrals);
    }
    table(a.inv_volume).row(m) = v.cwiseInverse().transpose();
    table(a.ruyten_linear).row(m) = table(a.ruyten_cubic).row(m) = 0;
    for (Index K = 1; K <= a.Nr && a.use_ruyten; ++K) {
      const double S = v.head(K).sum() / (2 * pi * dr * dr * a.dz);
      a.ruyten_linear(m, K) = 6.0 / K * (S - K * K / 2.0 - 1.0 / 24);
      a.ruyten_cubic(m, K) = 6.0 / K * (S - K * K / 2.0 - (K == 1 ? 239.0 / 1920 : 1.0 / 8));
    }
  }
}

void modified_kz(const ModifiedKz& a) {
  for (Index j = 0; j < a.Nz; ++j) {
    const double k = a.kz_true[j] = 2 * pi * (2 * j < a.Nz ? j : j - a.Nz) / (a.Nz * a.dz);
    number(a.shift[j]) = std::exp(I * k * a.dz);
    a.kz[j] = a.order == -1 ? k : 0;
    const Index h = a.order / 2;
    double a_n = -2;
    for (Index n = 1; n <= h && 2 * j != a.Nz && a_n != 0; ++n) {
      a_n = -a_n * (h + 1 - n) / (h + n);
      a.kz[j] += a_n * std::sin(n * k * a.dz) / (n * a.dz);
    }
  }
}

void psatd_coefficients(const PsatdCoefficients& a) {
  const double dt = a.dt, c2 = si::c * si::c;
  for (Index j = 0; j < a.kz.size(); ++j) {
    const double kappa = a.kz[j] * a.V;
    const Number theta = std::exp(I * kappa * dt);
    number(a.T_eb[j]) = a.galilean ? theta : 1;
    const Number T_cc = number(a.T_cc[j]) = a.galilean ? 1 : std::exp(I * kappa * dt / 2.0);
    number(a.T_rho[j]) = kappa == 0 ? -dt : (1.0 - theta) / (I * kappa * T_cc);
    number(a.j_corr_coef[j]) = kappa == 0 ? 1 / dt : -I * kappa / (1.0 - theta);
  }
  for_each_element(a.C, [&](Index m, Index j, Index n) {
    const double w = si::c * std::hypot(a.kz[j], a.kr(m, n)), kappa = a.kz[j] * a.V;
    const double C = a.C(m, j, n) = std::cos(w * dt);
    const double S_w = a.S_w(m, j, n) = w == 0 ? dt : std::sin(w * dt) / w;
    Number X1 = dt * dt / 2, X2 = dt * dt / 6, X3 = -dt * dt / 3;
    if (kappa != 0) {
      const Number theta = std::exp(I * kappa * dt), drift = I * kappa * S_w;
      const double delta = w * w - kappa * kappa, bend = kappa * kappa / (w * w) * (1 - C);
      X1 = (1.0 - theta * C + theta * drift) / (number(a.T_cc[j]) * delta);
      X2 = (1.0 + theta * (drift + bend) / (1.0 - theta)) / delta;
      X3 = number(a.T_eb[j]) * (C + (theta * drift + bend) / (1.0 - theta)) / delta;
    } else if (w != 0) {
      X1 = (1 - C) / (w * w);
      X2 = (1 - S_w / dt) / (w * w);
      X3 = (C - S_w / dt) / (w * w);
    }
    number(a.j_coef(m, j, n)) = si::mu0 * c2 * X1;
    number(a.rho_next_coef(m, j, n)) = c2 / si::epsilon0 * X2;
    number(a.rho_prev_coef(m, j, n)) = c2 / si::epsilon0 * X3;
  });
}

void filter_tables(const FilterTables& a) {
  const auto binomial = [](const auto& k, double spacing, Index passes, Index compensate) {
    const auto s = (k * spacing / 2).sin().square().eval();
    const auto count = static_cast<double>(passes);
    return ((1 - s).pow(count) * (1 + (compensate ? count : 0) * s)).eval();
  };
  flat(a.filter_z) = binomial(flat(a.kz_true), a.dz, a.passes_z, a.compensate_z);
  flat(a.filter_r) = binomial(flat(a.kr), a.dr, a.passes_r, a.compensate_r);
}

void damping_profiles(const DampingProfiles& a) {
  flat(a.z_profile) = 1;
  for (Index j = 0; j < a.z_profile.size(); ++j) {
    const Index k = j - a.n_guard - a.n_inject;
    if (k < 0) a.z_profile[j] = 0;
    if (0 <= k && 2 * k < a.n_damp) a.z_profile[j] = std::pow(std::sin(pi * k / a.n_damp), 2);
  }
  for (Index n = 0; n < a.n_pml; ++n) {
    a.pml_profile[n] = std::exp(-4 * a.cdt_over_dr * std::pow(static_cast<double>(n) / a.n_pml, 2));
  }
}

void guard_cells(const GuardCells& a) {
  a.n_guard() = 64;
  if (a.order == -1) return;
  const Index Nz = a.Nz;
  std::vector<double> kz_true(Nz), kz(Nz);
  std::vector<Complex> shift(Nz), spectra(3 * Nz), stencils(3 * Nz);
  modified_kz({Nz, a.order, a.dz, {kz_true.data(), {Nz}}, {kz.data(), {Nz}}, {shift.data(), {Nz}}});
  const FieldInOut spectrum(spectra.data(), {1, Nz, 3}), stencil(stencils.data(), {1, Nz, 3});
  for (Index j = 0; j < Nz; ++j) {
    const double k_perp = 0.5, k = std::sqrt(kz[j] * kz[j] + k_perp * k_perp);
    const double phase = k * si::c * a.dt;
    const Number P = a.galilean ? std::exp(I * std::abs(a.V) * kz[j] * a.dt) : 1;
    mode(spectrum, 0).row(j) << P * std::cos(phase), P * std::sin(phase) * kz[j] / k,
        P * std::sin(phase) * k_perp / k;
  }
  ifft({spectrum, stencil});
  for (Index j = 0; j < Nz / 2; ++j) {
    a.n_guard() = j + 1;
    if (mode(stencil, 0).row(j).matrix().norm() < 1e-16) return;
  }
  throw std::invalid_argument("Nz is too small to hold the reach of a stencil of this order");
}

}  // namespace kassay::reference
