// baseline: every pulse and wait is a 3 by 3 matrix, built when it is needed.
#pragma once

#include "kernels/bloch/matrices.hpp"
#include "kernels/bloch/spin.hpp"

namespace kassay::bloch {

constexpr Matrix about_x(Complex turn) {
  return {1, 0, 0, 0, turn.re, -turn.im, 0, turn.im, turn.re};
}

constexpr Matrix about_z(Complex turn, double z_factor = 1) {
  return {turn.re, -turn.im, 0, turn.im, turn.re, 0, 0, 0, z_factor};
}

KASSAY_HOST_DEVICE inline Vector after_wait(const Tissue& tissue, double t, Vector m) {
  m[2] -= tissue.pd;
  m = transform(about_z(tissue.transverse(t), tissue.longitudinal(t)), m);
  m[2] += tissue.pd;
  return m;
}

KASSAY_HOST_DEVICE inline void simulate_spin(const SimulateSpins& a, Index s) {
  const Tissue tissue = tissue_of(a, s);
  Vector m{0, 0, tissue.pd};
  for (Index pass = 0; pass < a.repeats; ++pass) {
    m = after_wait(tissue, a.ti, scale(-1, {0, 0, m[2]}));
    for (Index k = 0; k < a.tr.size(); ++k) {
      const Complex axis = polar(1, a.phase[k]);
      const Matrix pulse =
          multiply(about_z(axis), multiply(about_x(polar(1, a.flip[k])), about_z(conj(axis))));
      m = after_wait(tissue, a.tr[k] / 2, transform(pulse, m));
      if (pass + 1 == a.repeats) a.signal(s, k) = Complex{m[0], m[1]} * conj(axis);
      m = after_wait(tissue, a.tr[k] / 2, m);
    }
  }
}

}  // namespace kassay::bloch
