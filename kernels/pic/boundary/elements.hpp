// The boundary kernels' work on one particle or element.
#pragma once

#include <cmath>

#include "kassay/pic/boundary.hpp"
#include "kernels/pic/node.hpp"

namespace kassay::pic {

KASSAY_HOST_DEVICE inline double wrapped(double z, double zmin, double zmax) {
  const bool outside = z < zmin || z >= zmax;  // A NaN is not, and stays as it is.
  if (!outside) return z;
  const double rest = std::fmod(z - zmin, zmax - zmin);
  const double inside = zmin + (rest < 0 ? rest + (zmax - zmin) : rest);
  // Rounding can give zmax itself, and an infinite z gives NaN.
  return inside < zmax ? inside : zmin;
}

KASSAY_HOST_DEVICE inline void wrap_particle(const WrapParticles& a, Index i) {
  if (a.z[i] < a.zmin || a.z[i] >= a.zmax) a.z[i] = wrapped(a.z[i], a.zmin, a.zmax);
}

/// The factor that moves a spectral row by n_move cells, from that for one cell.
constexpr Complex shift_factor(Complex shift, Index n_move) {
  const auto cells = static_cast<std::uint64_t>(n_move);
  return n_move < 0 ? power(conj(shift), -cells) : power(shift, cells);
}

constexpr void shift_spectral(const ShiftSpectral& a, Node at) {
  a.field[at.flat] *= shift_factor(a.shift[at.j], a.n_move);
}

constexpr Extents damped(const DampZ& a) {
  return {a.fields.extent(0) * a.fields.extent(1), a.profile.size(), a.fields.extent(3)};
}

constexpr void damp_z(const DampZ& a, Node at) {
  const View<Complex, 3> fields = planes(a.fields);
  if (a.use_left) fields(at.m, at.j, at.n) *= a.profile[at.j];
  if (a.use_right) fields(at.m, fields.extent(1) - 1 - at.j, at.n) *= a.profile[at.j];
}

constexpr Extents damped(const DampPml& a) {
  return {a.Et.extent(0), a.Et.extent(1), a.profile.size()};
}

constexpr void damp_split_field(double factor, Complex& t, Complex& t_pml, Complex& z) {
  t = (t - t_pml) + factor * t_pml;
  t_pml *= factor;
  z *= factor;
}

constexpr void damp_pml(const DampPml& a, Node at) {
  const Index Nr = a.Et.extent(2);
  const Index i = (at.m * a.Et.extent(1) + at.j) * Nr + Nr - a.profile.size() + at.n;
  damp_split_field(a.profile[at.n], a.Et[i], a.Et_pml[i], a.Ez[i]);
  damp_split_field(a.profile[at.n], a.Bt[i], a.Bt_pml[i], a.Bz[i]);
}

}  // namespace kassay::pic
