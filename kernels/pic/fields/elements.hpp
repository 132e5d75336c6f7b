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
  const Spectral J = conserve_charge({a.kz[at.j], a.kr(at.m, at.n)},
                                     {get(a.Jp[i]), get(a.Jm[i]), get(a.Jz[i])}, rho_rate(a, at));
  set(a.Jp[i], J.p);
  set(a.Jm[i], J.m);
  set(a.Jz[i], J.z);
}

constexpr Psatd<double> coefficients(const PushEb& a, Node at) {
  const Index i = at.flat;
  return {a.C[i], a.S_w[i], a.j_coef[i], a.rho_prev_coef[i], a.rho_next_coef[i], 1, 1, -a.dt, 0};
}

constexpr Psatd<Complex> coefficients(const PushEbComoving& a, Node at) {
  const Index i = at.flat, j = at.j;
  return {a.C[i],
          a.S_w[i],
          get(a.j_coef[i]),
          get(a.rho_prev_coef[i]),
          get(a.rho_next_coef[i]),
          get(a.T_eb[j]),
          get(a.T_cc[j]),
          get(a.T_rho[j]),
          {0, a.kz[j] * a.V}};
}

/// TrueRho is `use_true_rho`, as a constant so that a loop over this has no branch.
template <bool TrueRho, class Push>
constexpr void push_eb_with(const Push& a, Node at) {
  const Index i = at.flat;
  const Wavevector k{a.kz[at.j], a.kr(at.m, at.n)};
  const auto s = coefficients(a, at);
  const Spectral J{get(a.Jp[i]), get(a.Jm[i]), get(a.Jz[i])};
  const Electromagnetic old{{get(a.Ep[i]), get(a.Em[i]), get(a.Ez[i])},
                            {get(a.Bp[i]), get(a.Bm[i]), get(a.Bz[i])}};
  const Complex charge_term =
      TrueRho ? s.rho_next_coef * a.rho_next[i] - s.rho_prev_coef * a.rho_prev[i]
              : implied_charge_term(k, s, old.E, J);
  const Electromagnetic pushed = advance(k, s, old, J, charge_term);
  set(a.Ep[i], pushed.E.p);
  set(a.Em[i], pushed.E.m);
  set(a.Ez[i], pushed.E.z);
  set(a.Bp[i], pushed.B.p);
  set(a.Bm[i], pushed.B.m);
  set(a.Bz[i], pushed.B.z);
}

template <class Push>
constexpr void push_eb(const Push& a, Node at) {
  a.use_true_rho ? push_eb_with<true>(a, at) : push_eb_with<false>(a, at);
}

constexpr double frame_phase(const PushPml& /*a*/, Index /*j*/) { return 1; }
constexpr Complex frame_phase(const PushPmlComoving& a, Index j) { return get(a.T_eb[j]); }

template <class Push>
constexpr void push_pml(const Push& a, Node at) {
  const Index i = at.flat;
  const Split old{get(a.Ep_pml[i]), get(a.Em_pml[i]), get(a.Bp_pml[i]), get(a.Bm_pml[i])};
  const Split pushed = advance(a.kr(at.m, at.n), a.C[i], a.S_w[i], frame_phase(a, at.j), old,
                               get(a.Ez[i]), get(a.Bz[i]));
  set(a.Ep_pml[i], pushed.Ep);
  set(a.Em_pml[i], pushed.Em);
  set(a.Bp_pml[i], pushed.Bp);
  set(a.Bm_pml[i], pushed.Bm);
}

}  // namespace kassay::pic
