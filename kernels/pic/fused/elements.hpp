// The fused field kernels' work on one element.
#pragma once

#include "kassay/pic/fused.hpp"
#include "kernels/pic/boundary/elements.hpp"
#include "kernels/pic/fields/spectral.hpp"
#include "kernels/pic/transform/transverse.hpp"

namespace kassay::pic::fused {

/// A spectral element: `line` is m Nr + n, and `flat` is line Nz + j.
struct Element {
  Index line, j, flat;
};

constexpr Complex& component(View<Complex, 4> stack, int c, Element at) {
  return stack.slice(c)[at.flat];
}

constexpr Spectral get_vector(View<Complex, 4> stack, int first, Element at) {
  return {get(component(stack, first, at)), get(component(stack, first + 1, at)),
          get(component(stack, first + 2, at))};
}

constexpr void set_vector(View<Complex, 4> stack, int first, Element at, Spectral value) {
  set(component(stack, first, at), value.p);
  set(component(stack, first + 1, at), value.m);
  set(component(stack, first + 2, at), value.z);
}

/// The standard scheme's coefficients are real, which halves the work.
template <class Coefficient>
constexpr Coefficient coefficient(const Complex& stored) {
  if constexpr (std::is_same_v<Coefficient, double>) {
    return stored.re;
  } else {
    return get(stored);
  }
}

constexpr bool is_standard(const SolveFields& a) { return a.V == 0; }

/// The inverse FFTs do not divide by Nz, so whatever goes through one is scaled beforehand.
constexpr double inverse_scale(const SolveFields& a) { return 1.0 / a.kz.size(); }

template <class Coefficient>
constexpr void correct_sources(const SolveFields& a, Element at, Complex shift, double J_scale) {
  const auto of = [](const Complex& stored) { return coefficient<Coefficient>(stored); };
  const double filter = a.filter_z[at.j] * a.filter_r[at.line];
  const Complex rho_next = filter * component(a.sources, 3, at);
  const Complex rho_rate = of(a.T_cc[at.j]) * of(a.j_corr_coef[at.j]) *
                           (rho_next - of(a.T_eb[at.j]) * a.rho_prev[at.flat]);
  const Spectral J = filter * get_vector(a.sources, 0, at);
  set_vector(a.sources, 0, at, J_scale * conserve_charge({a.kz[at.j], a.kr[at.line]}, J, rho_rate));
  set(component(a.sources, 3, at), rho_next);
  set(a.rho_prev[at.flat], shift * rho_next);
}

constexpr bool has_pml(const SolveFields& a) { return a.fields.extent(0) == 10; }

/// Comes before push_fields, since it needs the old Ez and Bz.
constexpr void push_split_fields(const SolveFields& a, Element at, Complex shift, double scale) {
  const auto field = [&](int c) -> Complex& { return component(a.fields, c, at); };
  const Split pushed =
      advance(a.kr[at.line], a.C[at.flat], a.S_w[at.flat], scale * shift * a.T_eb[at.j],
              {field(6), field(7), field(8), field(9)}, field(2), field(5));
  set(field(6), pushed.Ep);
  set(field(7), pushed.Em);
  set(field(8), pushed.Bp);
  set(field(9), pushed.Bm);
}

template <class Coefficient>
constexpr Psatd<Coefficient> coefficients(const SolveFields& a, Element at) {
  const Index i = at.flat, j = at.j;
  if constexpr (std::is_same_v<Coefficient, double>) {
    return {
        a.C[i],        a.S_w[i], a.j_coef[i].re, a.rho_prev_coef[i].re, a.rho_next_coef[i].re, 1, 1,
        a.T_rho[j].re, 0};
  } else {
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
}

template <class Coefficient>
constexpr void push_fields(const SolveFields& a, Element at, Complex shift, double scale) {
  const Wavevector k{a.kz[at.j], a.kr[at.line]};
  const Psatd<Coefficient> s = coefficients<Coefficient>(a, at);
  const Spectral J = get_vector(a.sources, 0, at);
  const Electromagnetic old{get_vector(a.fields, 0, at), get_vector(a.fields, 3, at)};
  const Electromagnetic pushed = advance(k, s, old, J, implied_charge_term(k, s, old.E, J));
  set_vector(a.fields, 0, at, (scale * shift) * pushed.E);
  set_vector(a.fields, 3, at, (scale * shift) * pushed.B);
  set_vector(a.sources, 0, at, shift * J);
}

/// How many of the sources a call transforms to spectral space.
constexpr Index sources_used(const SolveFields& a) { return a.correct ? 4 : a.push ? 3 : 0; }

/// The lines along z that FusedDampPml changes: n_pml of each mode.
constexpr Index damped_lines(const FusedDampPml& a) {
  return a.fields.extent(1) * a.profile.size();
}

constexpr void damp_pml(const FusedDampPml& a, Index line, Index j) {
  const Index m = line / a.profile.size(), depth = line % a.profile.size();
  const Index n = a.fields.extent(2) - a.profile.size() + depth;
  const auto field = [&](int c) -> Complex& { return a.fields(c, m, n, j); };
  for (int vector = 0; vector < 2; ++vector) {
    const int whole = 3 * vector, split = 6 + 2 * vector;
    // Only the theta component of the split field shrinks, and the whole field loses as much.
    const Complex theta = to_rt(field(split), field(split + 1)).second;
    const auto [plus, minus] = to_pm({}, (a.profile[depth] - 1) * theta);
    field(whole) += plus;
    field(whole + 1) += minus;
    field(whole + 2) *= a.profile[depth];
    field(split) += plus;
    field(split + 1) += minus;
  }
}

/// A stack of complex planes as real ones, with rows twice as long.
template <class T>
auto real_planes(View<T, 3> planes) {
  using Part = std::conditional_t<std::is_const_v<T>, const double, double>;
  return View<Part, 3>(reinterpret_cast<Part*>(planes.data()),
                       {planes.extent(0), planes.extent(1), 2 * planes.extent(2)});
}

}  // namespace kassay::pic::fused
