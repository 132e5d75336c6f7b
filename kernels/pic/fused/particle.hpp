// One particle against the grid in the fused layout: the cuda kernels' maths, and the path of
// the particles that the cpu kernels' caches do not serve.
#pragma once

#include "kassay/pic/fused.hpp"
#include "kernels/pic/boundary/elements.hpp"
#include "kernels/pic/particles/motion.hpp"
#include "kernels/pic/particles/shape.hpp"
#include "kernels/pic/transform/transverse.hpp"

namespace kassay::pic::fused {

/// As a template's mode count: not known until run time.
inline constexpr int any_modes = 0;
inline constexpr int most_fixed_modes = 3;

template <int Modes>
constexpr int mode_count(Index Nm) {
  return Modes == any_modes ? static_cast<int>(Nm) : Modes;
}

/// Calls `body` with a shape's width and a mode count as compile-time constants.
template <class Body>
void with_width_and_modes(Index shape, Index Nm, const Body& body) {
  with_width(shape, [&](auto width) {
    switch (Nm) {
      case 1:
        return body(width, std::integral_constant<int, 1>());
      case 2:
        return body(width, std::integral_constant<int, 2>());
      case most_fixed_modes:
        return body(width, std::integral_constant<int, most_fixed_modes>());
      default:
        return body(width, std::integral_constant<int, any_modes>());
    }
  });
}

/// The moving grid, when E and B are gathered and when J and rho are deposited.
struct Grids {
  Grid fields, current, charge;
  double zmax;  ///< The right edge of `fields`
};

inline Grids grids_of(const AdvanceParticles& a) {
  const auto from = [&](double zmin) {
    return Grid{zmin, 1 / a.dz, 1 / a.dr, a.fields.extent(3), a.fields.extent(2)};
  };
  return {from(a.zmin), from(a.zmin + 0.5 * a.grid_shift), from(a.zmin + a.grid_shift),
          a.zmin + a.fields.extent(3) * a.dz};
}

inline Grid grid_of(const FusedDepositCharge& a) {
  return {a.zmin, 1 / a.dz, 1 / a.dr, a.rho.extent(2), a.rho.extent(1)};
}

/// Turns a vector about the axis: by exp(i theta) from (r, theta, z) to (x, y, z), and back by
/// its conjugate.
constexpr Vector3 turned(Vector3 v, Complex angle) {
  const Complex plane = Complex{v.x, v.y} * angle;
  return {plane.re, plane.im, v.z};
}

/// Element k of pic::weights. Indexing those would send them to a GPU's local memory.
template <int Width>
constexpr double node_weight(double t, int k) {
  const double s = k % 2 == 1 ? t : 1 - t;
  if constexpr (Width == 2) return s;
  return k == 1 || k == 2 ? 2. / 3 + s * s * (0.5 * s - 1) : s * s * s * (1. / 6);
}

/// What pic::ruyten_weights adds to element k for each unit of beta.
template <int Width>
constexpr double ruyten_term(double t, int k) {
  return ((k == Width / 2 - 1) - (k == Width / 2)) * t * (1 - t);
}

/// The (r, theta, z) components at a particle of the vector whose (p, m, z) are `field`.
template <int Width, int Modes>
KASSAY_HOST_DEVICE Vector3 gather_vector(View<const Complex, 4> field, const Grid& grid,
                                         const Location& at) {
  Vector3 sum{};
  for (int node = 0; node < Width * Width; ++node) {
    const Index j = grid.wrap_z(at.z.node - Width / 2 + node % Width);
    const Index unfolded = at.r.node - Width / 2 + node / Width;
    const Index n = grid.fold_r(unfolded);
    Complex phase{node_weight<Width>(at.z.fraction, node % Width) *
                      node_weight<Width>(at.r.fraction, node / Width),
                  0};
    for (int m = 0; m < mode_count<Modes>(field.extent(1)); ++m) {
      const auto [r, t] = to_rt(field(0, m, n, j), field(1, m, n, j));
      const double factor = (m == 0 ? 1 : 2) * mirror_sign(unfolded, m, false);
      const double transverse = (m == 0 ? 1 : 2) * mirror_sign(unfolded, m, true);
      sum = sum + Vector3{transverse * (r * phase).re, transverse * (t * phase).re,
                          factor * (field(2, m, n, j) * phase).re};
      phase *= conj(at.angle);
    }
  }
  return sum;
}

/// What a particle deposits, and where.
struct Deposits {
  Location midway, end;
  Vector3 current;  ///< (r, theta, z), at `midway`
  double charge;    ///< At `end`
};

/// Gathers, pushes and moves particle i.
template <int Width, int Modes>
KASSAY_HOST_DEVICE Deposits advance_particle(const AdvanceParticles& a, const Grids& grids,
                                             Index i) {
  const Vector3 start{a.x[i], a.y[i], a.wrap ? wrapped(a.z[i], a.zmin, grids.zmax) : a.z[i]};
  const Location at = locate(grids.fields, start.x, start.y, start.z);
  Vector3 E{}, B{};
  if (at.radius < a.rmax_gather) {
    E = turned(gather_vector<Width, Modes>(a.fields.range(0, 3), grids.fields, at), at.angle);
    B = turned(gather_vector<Width, Modes>(a.fields.range(3, 3), grids.fields, at), at.angle);
  }
  const Vector3 old{a.ux[i], a.uy[i], a.uz[i]};
  const auto [u, inv_gamma] =
      vay_push({old, 1 / std::sqrt(1 + dot(old, old))}, E, B, a.q * a.dt / a.mass);
  const Vector3 velocity = (si::c * inv_gamma) * u;
  const Vector3 midway = start + (0.5 * a.dt) * velocity;
  const Vector3 end = midway + (0.5 * a.dt) * velocity;
  a.ux[i] = u.x;
  a.uy[i] = u.y;
  a.uz[i] = u.z;
  a.x[i] = end.x;
  a.y[i] = end.y;
  a.z[i] = end.z;

  const double charge = a.q * a.w[i];
  const Location half = locate(grids.current, midway.x, midway.y, midway.z);
  return {half, locate(grids.charge, end.x, end.y, end.z),
          charge * turned(velocity, conj(half.angle)), charge};
}

/// Calls `add(m, share)` with each mode's share of a unit deposit on one of a particle's nodes,
/// the `along_z`-th in z and the `along_r`-th in r.
template <int Width, int Modes, class Add>
KASSAY_HOST_DEVICE void for_each_share(View<const double, 2> ruyten, const Location& at,
                                       int along_z, int along_r, const Add& add) {
  const double plain = node_weight<Width>(at.r.fraction, along_r);
  const double correction = ruyten_term<Width>(at.r.fraction, along_r);
  Complex phase{node_weight<Width>(at.z.fraction, along_z), 0};
  for (int m = 0; m < mode_count<Modes>(ruyten.extent(0)); ++m) {
    add(m, (plain + ruyten(m, at.r.node) * correction) * phase);
    phase *= at.angle;
  }
}

/// Adds mode m of a scalar (one value) or a vector (r, theta, z) to `target`, whose components
/// are (p, m, z), at a node that may be off the grid. `add(element, value)` does the adding.
template <int Components, class Add>
[[gnu::always_inline]] constexpr void add_to_node(View<Complex, 4> target, const Grid& grid, int m,
                                                  Index unfolded, Index unwrapped,
                                                  const Complex (&values)[Components],
                                                  const Add& add) {
  const Index n = grid.fold_r(unfolded);
  const Index j = grid.wrap_z(unwrapped);
  if constexpr (Components == 3) {
    const double sign = mirror_sign(unfolded, m, true);
    const auto [plus, minus] = to_pm(sign * values[0], sign * values[1]);
    add(target(0, m, n, j), plus);
    add(target(1, m, n, j), minus);
  }
  add(target(Components - 1, m, n, j), mirror_sign(unfolded, m, false) * values[Components - 1]);
}

/// Deposits a particle's charge (one amount) or current (three) straight on the grid.
template <int Width, int Modes, int Components, class Add>
KASSAY_HOST_DEVICE void deposit_on_grid(View<Complex, 4> target, const Grid& grid,
                                        View<const double, 2> ruyten, const Location& at,
                                        const double (&amounts)[Components], const Add& add) {
  for (int node = 0; node < Width * Width; ++node) {
    const int along_z = node % Width;
    const int along_r = node / Width;
    for_each_share<Width, Modes>(ruyten, at, along_z, along_r, [&](int m, Complex share) {
      Complex values[Components];
      for (int c = 0; c < Components; ++c) values[c] = amounts[c] * share;
      add_to_node(target, grid, m, at.r.node - Width / 2 + along_r, at.z.node - Width / 2 + along_z,
                  values, add);
    });
  }
}

/// A scalar field as a stack of one component.
constexpr View<Complex, 4> as_stack(View<Complex, 3> field) {
  return {field.data(), {1, field.extent(0), field.extent(1), field.extent(2)}};
}

}  // namespace kassay::pic::fused
