// What one particle adds to the grid. Charge and current differ only in their components.
#pragma once

#include "kernels/pic/particles/shape.hpp"

namespace kassay::pic {

template <class Deposit>
inline constexpr int components = std::is_same_v<Deposit, DepositCurrent> ? 3 : 1;

constexpr std::array<View<Complex, 3>, 1> targets(const DepositCharge& a) { return {a.rho}; }
constexpr std::array<View<Complex, 3>, 3> targets(const DepositCurrent& a) {
  return {a.Jr, a.Jt, a.Jz};
}

constexpr std::array<double, 1> amounts(const DepositCharge& a, Index i, Complex /*angle*/) {
  return {a.q * a.w[i]};
}

constexpr std::array<double, 3> amounts(const DepositCurrent& a, Index i, Complex angle) {
  const double scale = a.q * a.w[i] * si::c * a.inv_gamma[i];
  const Complex transverse = Complex{a.ux[i], a.uy[i]} * conj(angle);
  return {scale * transverse.re, scale * transverse.im, scale * a.uz[i]};
}

/// Calls add(component, dj, dn, value) with particle i's share in mode m of the node that lies dj
/// rows and dn columns into its stencil.
template <int Width, class Deposit, class Add>
KASSAY_HOST_DEVICE void scatter(const Deposit& a, Index i, const Location& at, Index m,
                                const Add& add) {
  const Weights<Width> wz = weights<Width>(at.z.fraction);
  const Weights<Width> wr = ruyten_weights<Width>(at.r.fraction, a.ruyten(m, at.r.node));
  const auto amount = amounts(a, i, at.angle);
  const Complex phase = power(at.angle, m);
  for (int c = 0; c < components<Deposit>; ++c) {
    const bool transverse = c < components<Deposit> - 1;
    for (int dn = 0; dn < Width; ++dn) {
      const double sign = mirror_sign(at.r.node - Width / 2 + dn, m, transverse);
      const Complex column = (sign * wr.of[dn] * amount[c]) * phase;
      for (int dj = 0; dj < Width; ++dj) add(c, dj, dn, wz.of[dj] * column);
    }
  }
}

/// The element of a field that lies dj rows and dn columns into the stencil of cell (j, n).
template <int Width>
constexpr Index stencil_element(const Grid& grid, Index m, Index j, Index n, int dj, int dn) {
  return (m * grid.Nz + grid.wrap_z(j - Width / 2 + dj)) * grid.Nr +
         grid.fold_r(n - Width / 2 + dn);
}

}  // namespace kassay::pic
