#include "reference/maps.hpp"
#include "reference/pic.hpp"

namespace kassay::reference {
namespace {

using ComplexVector = Eigen::Vector3cd;  // Components p, m and z.

/// One spectral element: its place in the arrays, and the operators at its wavenumbers.
struct Element {
  Index m, j, n;
  double kz, kr;

  double operator()(View<const double, 3> table) const { return table(m, j, n); }
  Number operator()(View<const Complex, 3> field) const { return number(field(m, j, n)); }
  ComplexVector operator()(FieldIn p, FieldIn minus, FieldIn z) const {
    return {(*this)(p), (*this)(minus), (*this)(z)};
  }
  void store(const ComplexVector& value, FieldInOut p, FieldInOut minus, FieldInOut z) const {
    number(p(m, j, n)) = value[0];
    number(minus(m, j, n)) = value[1];
    number(z(m, j, n)) = value[2];
  }

  Number div(const ComplexVector& A) const { return kr * (A[0] - A[1]) + I * kz * A[2]; }
  ComplexVector grad(Number f) const { return {-kr * f / 2.0, kr * f / 2.0, I * kz * f}; }
  ComplexVector curl(const ComplexVector& A) const {
    return {-I * kr * A[2] / 2.0 + kz * A[0], -I * kr * A[2] / 2.0 - kz * A[1],
            I * kr * (A[0] + A[1])};
  }
};

template <class Arguments, class Body>
void for_each_wavevector(const Arguments& a, const Body& body) {
  for_each_element(a.Jp,
                   [&](Index m, Index j, Index n) { body(Element{m, j, n, a.kz[j], a.kr(m, n)}); });
}

template <class Arguments>
void correct(const Arguments& a, const Element& e, Number rho_rate) {
  if (e.kz == 0 && e.kr == 0) return;
  const ComplexVector J = e(a.Jp, a.Jm, a.Jz);
  e.store(J + e.grad((rho_rate + e.div(J)) / (e.kz * e.kz + e.kr * e.kr)), a.Jp, a.Jm, a.Jz);
}

template <class Arguments>
void push_split_fields(const Arguments& a, Index m, Index j, Index n, Number T_eb) {
  const double C = a.C(m, j, n), S_w = a.S_w(m, j, n), kr = a.kr(m, n);
  for (const FieldInOut& field : {a.Ep_pml, a.Em_pml}) {
    Number& E = number(field(m, j, n));
    E = T_eb * (C * E - I / 2.0 * si::c * si::c * S_w * kr * number(a.Bz(m, j, n)));
  }
  for (const FieldInOut& field : {a.Bp_pml, a.Bm_pml}) {
    Number& B = number(field(m, j, n));
    B = T_eb * (C * B + I / 2.0 * S_w * kr * number(a.Ez(m, j, n)));
  }
}

}  // namespace

void erase(const Erase& a) { flat(a.field) = 0; }

void divide_by_volume(const DivideByVolume& a) {
  for_each_element(
      a.field, [&](Index m, Index j, Index n) { number(a.field(m, j, n)) *= a.inv_volume(m, n); });
}

void filter(const Filter& a) {
  for_each_element(a.field, [&](Index m, Index j, Index n) {
    number(a.field(m, j, n)) *= a.filter_z[j] * a.filter_r(m, n);
  });
}

void push_rho(const PushRho& a) {
  flat(a.rho_prev) = flat(a.rho_next);
  flat(a.rho_next) = 0;
}

void correct_currents(const CorrectCurrents& a) {
  for_each_wavevector(
      a, [&](const Element& e) { correct(a, e, (e(a.rho_next) - e(a.rho_prev)) / a.dt); });
}

void correct_currents_comoving(const CorrectCurrentsComoving& a) {
  for_each_wavevector(a, [&](const Element& e) {
    const Number change = e(a.rho_next) - number(a.T_eb[e.j]) * e(a.rho_prev);
    correct(a, e, number(a.T_cc[e.j]) * number(a.j_corr_coef[e.j]) * change);
  });
}

void push_eb(const PushEb& a) {
  for_each_wavevector(a, [&](const Element& e) {
    const ComplexVector E = e(a.Ep, a.Em, a.Ez), B = e(a.Bp, a.Bm, a.Bz), J = e(a.Jp, a.Jm, a.Jz);
    const double C = e(a.C), S_w = e(a.S_w), next = e(a.rho_next_coef), prev = e(a.rho_prev_coef);
    const Number D = a.use_true_rho
                         ? next * e(a.rho_next) - prev * e(a.rho_prev)
                         : (next - prev) * si::epsilon0 * e.div(E) - next * a.dt * e.div(J);
    e.store(C * E - e.grad(D) + si::c * si::c * S_w * (e.curl(B) - si::mu0 * J), a.Ep, a.Em, a.Ez);
    e.store(C * B - S_w * e.curl(E) + e(a.j_coef) * e.curl(J), a.Bp, a.Bm, a.Bz);
  });
}

void push_eb_comoving(const PushEbComoving& a) {
  for_each_wavevector(a, [&](const Element& e) {
    const ComplexVector E = e(a.Ep, a.Em, a.Ez), B = e(a.Bp, a.Bm, a.Bz), J = e(a.Jp, a.Jm, a.Jz);
    const double C = e(a.C), S_w = e(a.S_w);
    const Number next = e(a.rho_next_coef), prev = e(a.rho_prev_coef), j_coef = e(a.j_coef);
    const Number T_eb = number(a.T_eb[e.j]), T_cc = number(a.T_cc[e.j]);
    const Number D = a.use_true_rho ? next * e(a.rho_next) - prev * e(a.rho_prev)
                                    : (T_eb * next - prev) * si::epsilon0 * e.div(E) +
                                          number(a.T_rho[e.j]) * next * e.div(J);
    e.store(T_eb * C * E - e.grad(D) + I * e.kz * a.V * j_coef * J +
                si::c * si::c * T_eb * S_w * (e.curl(B) - si::mu0 * T_cc * J),
            a.Ep, a.Em, a.Ez);
    e.store(T_eb * C * B - T_eb * S_w * e.curl(E) + j_coef * e.curl(J), a.Bp, a.Bm, a.Bz);
  });
}

void push_pml(const PushPml& a) {
  for_each_element(a.Ez, [&](Index m, Index j, Index n) { push_split_fields(a, m, j, n, 1); });
}

void push_pml_comoving(const PushPmlComoving& a) {
  for_each_element(
      a.Ez, [&](Index m, Index j, Index n) { push_split_fields(a, m, j, n, number(a.T_eb[j])); });
}

}  // namespace kassay::reference
