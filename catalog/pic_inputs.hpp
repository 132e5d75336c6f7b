// Axes, inputs and bounds that the particle-in-cell entries share.
#pragma once

#include "kassay/entry.hpp"
#include "reference/pic.hpp"

namespace kassay::catalog {

/// A length N.
Axis length_axis();

/// Nz, Nm and Nr of a field, and then the others. Nz is at least `least_Nz`.
std::vector<Axis> field_axes(const std::vector<Axis>& others = {}, Index least_Nz = 0);

/// N particles, their "cloud", the Nz by Nr grid round them, and then the others.
std::vector<Axis> cloud_axes(const std::vector<Axis>& others = {});

Axis shape_axis();
Axis modes_axis();

/// 0 or 1, and timed as `timed`.
Axis flag_axis(const std::string& name, Index timed);

/// Which of use_left and use_right are set.
Axis sides_axis();

template <class Arguments>
void choose_sides(Arguments& a, const Generator& g) {
  a.use_left = g.text("sides") == "both" || g.text("sides") == "left";
  a.use_right = g.text("sides") == "both" || g.text("sides") == "right";
}

struct Cloud {
  View<double> x, y, z;
  double zmin, dz, dr;
};

/// The particles of a point of cloud_axes.
Cloud make_cloud(Generator& g);

template <class Arguments>
void place_cloud(Arguments& a, Generator& g) {
  const Cloud cloud = make_cloud(g);
  a.x = cloud.x, a.y = cloud.y, a.z = cloud.z;
  a.zmin = cloud.zmin, a.dz = cloud.dz, a.dr = cloud.dr;
}

/// Momenta up to `most` on each axis, and the inv_gamma that goes with them.
template <class Arguments>
void give_momenta(Arguments& a, Generator& g, double most) {
  for (auto* u : {&a.ux, &a.uy, &a.uz}) *u = g.random(-most, most, g["N"]);
  const View<double> inv_gamma = g.zeros<double>(g["N"]);
  for (Index i = 0; i < g["N"]; ++i) {
    inv_gamma[i] = 1 / std::hypot(1.0, std::hypot(a.ux[i], a.uy[i], a.uz[i]));
  }
  a.inv_gamma = inv_gamma;
}

/// A field or table of noise of this size, on the point's grid.
template <class T = Complex>
View<T, 3> noise(Generator& g, double size) {
  return g.random<T>(-size, size, g["Nm"], g["Nz"], g["Nr"]);
}

/// Wavenumbers of order 1, of which the first in each direction is 0.
template <class Arguments>
void give_wavenumbers(Arguments& a, Generator& g) {
  const View<double> kz = g.random(0.5, 2, g["Nz"]);
  const View<double, 2> kr = g.random(0.5, 2, g["Nm"], g["Nr"]);
  for (Index j = 1; j < kz.size(); j += 2) kz[j] = -kz[j];
  if (kz.size() > 1) kz[0] = 0;
  kr(g["Nm"] - 1, 0) = 0;
  a.kz = kz, a.kr = kr;
}

template <class Arguments>
void expect_grid(const Arguments& a, Index Nz, Index Nr) {
  expect(a.dz > 0, "dz", "a positive spacing");
  expect(a.dr > 0, "dr", "a positive spacing");
  expect(Nz > 0 && Nr > 0 && Nz < 1 << 30 && Nr < 1 << 30, "the grid", "Nz and Nr from 1 to 2^30");
}

template <class Arguments>
void expect_shape_and_grid(const Arguments& a, Index Nz, Index Nr) {
  expect(a.shape == linear_shape || a.shape == cubic_shape, "shape", "1 (linear) or 3 (cubic)");
  expect_grid(a, Nz, Nr);
}

/// The roundings in a shape weight, which inherits those of a position counted in cells.
template <class Arguments>
double weight_roundings(const Arguments& a) {
  return 32 + 2 * ((largest(a.z) + std::abs(a.zmin)) / a.dz + 1.5 * largest(a.x, a.y) / a.dr);
}

/// Refuses a range of n elements from `start` that is not inside an array.
void expect_range(Index start, Index n, Index size, std::string_view name, std::string_view array);

/// Inputs have lengths of order 1 and fields of the sizes that go with an E of order 1, so that a
/// mistake in any term shows.
namespace unit_sizes {
inline constexpr double dt = 1 / si::c, B = 1 / si::c, rho = si::epsilon0, J = si::c * rho;
}  // namespace unit_sizes

}  // namespace kassay::catalog
