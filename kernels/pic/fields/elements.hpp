// The field kernels' work on one element.
#pragma once

#include "kassay/pic/fields.hpp"
#include "kernels/pic/fields/spectral.hpp"
#include "kernels/pic/node.hpp"

namespace kassay::pic {

constexpr void erase(const Erase& a, Node at) { a.field[at.flat] = {}; }

constexpr void divide_by_volume(const DivideByVolume& a, Node at) {
  a.field[at.flat] *= a.inv_volume(at.m, at.n);
}

constexpr void filter(const Filter& a, Node at) {
  a.field[at.flat] *= a.filter_z[at.j] * a.filter_r(at.m, at.n);
}

constexpr void push_rho(const PushRho& a, Node at) {
  a.rho_prev[at.flat] = a.rho_next[at.flat];
  a.rho_next[at.flat] = {};
}

constexpr Complex rho_rate(const CorrectCurrents& a, Node at) {
  return (1 / a.dt) * (a.rho_next[at.flat] - a.rho_prev[at.flat]);
}

constexpr Complex rho_rate(const CorrectCurrentsComoving& a, Node at) {
  return a.T_cc[at.j] * a.j_corr_coef[at.j] *
         (a.rho_next[at.flat] - a.T_eb[at.j] * a.rho_prev[at.flat]);
}

template <class Correct>
constexpr void correct_currents(const Correct& a, Node at) {
  const Index i = at.flat;
  const Spectral J =
      conserve_charge({a.kz[at.j], a.kr(at.m, at.n)}, {a.Jp[i], a.Jm[i], a.Jz[i]}, rho_rate(a, at));
  a.Jp[i] = J.p;
  a.Jm[i] = J.m;
  a.Jz[i] = J.z;
}

constexpr Psatd<double> coefficients(const PushEb& a, Node at) {
  const Index i = at.flat;
  return {a.C[i], a.S_w[i], a.j_coef[i], a.rho_prev_coef[i], a.rho_next_coef[i], 1, 1, -a.dt, 0};
}

constexpr Psatd<Complex> coefficients(const PushEbComoving& a, Node at) {
  const Index i = at.flat, j = at.j;
  return {a.C[i],    a.S_w[i],  a.j_coef[i], a.rho_prev_coef[i], a.rho_next_coef[i],
          a.T_eb[j], a.T_cc[j], a.T_rho[j],  {0, a.kz[j] * a.V}};
}

template <class Push>
constexpr void push_eb(const Push& a, Node at) {
  const Index i = at.flat;
  const Wavevector k{a.kz[at.j], a.kr(at.m, at.n)};
  const auto s = coefficients(a, at);
  const Spectral J{a.Jp[i], a.Jm[i], a.Jz[i]};
  const Electromagnetic old{{a.Ep[i], a.Em[i], a.Ez[i]}, {a.Bp[i], a.Bm[i], a.Bz[i]}};
  const Complex charge_term =
      a.use_true_rho ? s.rho_next_coef * a.rho_next[i] - s.rho_prev_coef * a.rho_prev[i]
                     : implied_charge_term(k, s, old.E, J);
  const Electromagnetic pushed = advance(k, s, old, J, charge_term);
  a.Ep[i] = pushed.E.p;
  a.Em[i] = pushed.E.m;
  a.Ez[i] = pushed.E.z;
  a.Bp[i] = pushed.B.p;
  a.Bm[i] = pushed.B.m;
  a.Bz[i] = pushed.B.z;
}

constexpr double frame_phase(const PushPml& /*a*/, Index /*j*/) { return 1; }
constexpr Complex frame_phase(const PushPmlComoving& a, Index j) { return a.T_eb[j]; }

template <class Push>
constexpr void push_pml(const Push& a, Node at) {
  const Index i = at.flat;
  const Split old{a.Ep_pml[i], a.Em_pml[i], a.Bp_pml[i], a.Bm_pml[i]};
  const Split pushed =
      advance(a.kr(at.m, at.n), a.C[i], a.S_w[i], frame_phase(a, at.j), old, a.Ez[i], a.Bz[i]);
  a.Ep_pml[i] = pushed.Ep;
  a.Em_pml[i] = pushed.Em;
  a.Bp_pml[i] = pushed.Bp;
  a.Bm_pml[i] = pushed.Bm;
}

}  // namespace kassay::pic
