// Maxwell's equations for one spectral element. Each coefficient is a template parameter that is
// double in the standard scheme and Complex in the comoving ones.
#pragma once

#include "kassay/pic/types.hpp"
#include "kernels/runtime/complex.hpp"

namespace kassay::pic {

#ifdef __CUDA_ARCH__
// A whole Complex is one access of 16 bytes. Its parts would each move the same sectors.
constexpr Complex get(const Complex& from) { return from; }
constexpr void set(Complex& to, Complex value) { to = value; }
#else
// These copy part by part, because GCC vectorises no loop that copies a whole struct.
constexpr Complex get(const Complex& from) { return {from.re, from.im}; }
constexpr void set(Complex& to, Complex value) {
  to.re = value.re;
  to.im = value.im;
}
#endif

struct Spectral {
  Complex p, m, z;
};

constexpr Spectral operator+(Spectral a, Spectral b) { return {a.p + b.p, a.m + b.m, a.z + b.z}; }
constexpr Spectral operator-(Spectral a, Spectral b) { return {a.p - b.p, a.m - b.m, a.z - b.z}; }
template <class Factor>
constexpr Spectral operator*(Factor s, Spectral a) {
  return {s * a.p, s * a.m, s * a.z};
}

struct Wavevector {
  double z, r;
};

constexpr Complex divergence(Wavevector k, Spectral a) {
  return k.r * (a.p - a.m) + k.z * times_i(a.z);
}

constexpr Spectral gradient(Wavevector k, Complex f) {
  return {(-0.5 * k.r) * f, (0.5 * k.r) * f, k.z * times_i(f)};
}

constexpr Spectral curl(Wavevector k, Spectral a) {
  const Complex shared = (-0.5 * k.r) * times_i(a.z);
  return {shared + k.z * a.p, shared - k.z * a.m, k.r * times_i(a.p + a.m)};
}

/// J plus the curl-free current that makes d(rho)/dt + div J zero.
constexpr Spectral conserve_charge(Wavevector k, Spectral J, Complex rho_rate) {
  const double k2 = k.z * k.z + k.r * k.r;
  // At k = 0 the gradient is zero, whatever the divisor. A branch would stop loops from
  // vectorising.
  return J + gradient(k, (1 / (k2 + (k2 == 0 ? 1 : 0))) * (rho_rate + divergence(k, J)));
}

template <class Coefficient>
struct Psatd {
  double C, S_w;
  Coefficient j_coef, rho_prev_coef, rho_next_coef;
  Coefficient T_eb, T_cc, T_rho;
  Coefficient drift;  ///< i kz V
};

struct Electromagnetic {
  Spectral E, B;
};

/// The charge term of the field push, from Gauss's law and continuity instead of a deposit.
template <class Coefficient>
constexpr Complex implied_charge_term(Wavevector k, const Psatd<Coefficient>& s, Spectral E,
                                      Spectral J) {
  return (s.T_eb * s.rho_next_coef - s.rho_prev_coef) * (si::epsilon0 * divergence(k, E)) +
         (s.T_rho * s.rho_next_coef) * divergence(k, J);
}

template <class Coefficient>
constexpr Electromagnetic advance(Wavevector k, const Psatd<Coefficient>& s, Electromagnetic old,
                                  Spectral J, Complex charge_term) {
  const Coefficient keep = s.C * s.T_eb;
  const Coefficient turn = s.S_w * s.T_eb;
  return {keep * old.E - gradient(k, charge_term) + (s.drift * s.j_coef) * J +
              (si::c * si::c * turn) * (curl(k, old.B) - (si::mu0 * s.T_cc) * J),
          keep * old.B - turn * curl(k, old.E) + s.j_coef * curl(k, J)};
}

/// The split fields of the radial PML.
struct Split {
  Complex Ep, Em, Bp, Bm;
};

template <class Coefficient>
constexpr Split advance(double kr, double C, double S_w, Coefficient T_eb, Split old, Complex Ez,
                        Complex Bz) {
  const Complex dE = (-0.5 * si::c * si::c * S_w * kr) * times_i(Bz);
  const Complex dB = (0.5 * S_w * kr) * times_i(Ez);
  return {T_eb * (C * old.Ep + dE), T_eb * (C * old.Em + dE), T_eb * (C * old.Bp + dB),
          T_eb * (C * old.Bm + dB)};
}

}  // namespace kassay::pic
