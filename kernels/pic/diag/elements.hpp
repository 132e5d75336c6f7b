// The diagnostic kernels' work on one particle or one column of one mode.
#pragma once

#include "kassay/pic/diag.hpp"
#include "kernels/pic/node.hpp"

namespace kassay::pic {

constexpr void extract_particle(const ExtractParticles& a, Index i) {
  const double* const attributes[] = {a.x.data(),  a.y.data(),  a.z.data(), a.ux.data(),
                                      a.uy.data(), a.uz.data(), a.w.data(), a.inv_gamma.data()};
  for (int row = 0; row < 8; ++row) a.selected(row, i) = attributes[row][a.start + i];
}

constexpr Extents sliced(const ExtractSlice& a) { return {a.Er.extent(0), 1, a.Nr_out}; }

constexpr void extract_slice(const ExtractSlice& a, Node at) {
  const FieldIn fields[] = {a.Er, a.Et, a.Ez, a.Br, a.Bt, a.Bz, a.Jr, a.Jt, a.Jz, a.rho};
  for (int f = 0; f < 10; ++f) {
    const Complex value =
        a.Sz * fields[f](at.m, a.iz, at.n) + (1 - a.Sz) * fields[f](at.m, a.iz + 1, at.n);
    if (at.m == 0) {
      a.slice(f, 0, at.n) = value.re;
    } else {
      a.slice(f, 2 * at.m - 1, at.n) = 2 * value.re;
      a.slice(f, 2 * at.m, at.n) = 2 * value.im;
    }
  }
}

}  // namespace kassay::pic
