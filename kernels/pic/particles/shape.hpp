// Where a particle is on the grid, and which nodes it touches with which weights.
#pragma once

#include <cmath>
#include <type_traits>

#include "kassay/pic/particles.hpp"
#include "kernels/runtime/complex.hpp"

namespace kassay::pic {

/// A position along one axis: the first node at or above it, and how far it has come from the
/// node before, in (0, 1].
struct Place {
  Index node;
  double fraction;
};

/// Every kernel places particles with this one function, so that all of them break ties alike.
KASSAY_HOST_DEVICE inline Place place(double offset, double inv_spacing) {
#ifdef __CUDA_ARCH__
  const double s = __dmul_rn(offset, inv_spacing) - 0.5;  // A fused multiply-add could move a tie.
#else
  const double s = offset * inv_spacing - 0.5;
#endif
  // Host and device convert NaN and huge values differently; they must still give a valid node.
  const double node = std::abs(s) < 0x1p62 ? std::ceil(s) : 0x1p62;
  return {static_cast<Index>(node), s - (node - 1)};
}

struct Grid {
  double zmin, inv_dz, inv_dr;
  Index Nz, Nr;

  constexpr Index wrap_z(Index j) const { return j >= 0 && j < Nz ? j : (j % Nz + Nz) % Nz; }

  /// Nodes below the axis are mirrored, and those beyond the edge join the last.
  constexpr Index fold_r(Index n) const {
    const Index mirrored = n < 0 ? -n - 1 : n;
    return mirrored < Nr ? mirrored : Nr - 1;
  }
};

/// The grid of a kernel's arguments and one of its fields.
template <class Arguments>
constexpr Grid grid_of(const Arguments& a, View<const Complex, 3> field) {
  return {a.zmin, 1 / a.dz, 1 / a.dr, field.extent(1), field.extent(2)};
}

struct Location {
  double radius;
  Complex angle;  ///< exp(i theta), which is 1 on the axis
  Place z;        ///< Wrapped into the box
  Place r;        ///< At most node Nr
};

KASSAY_HOST_DEVICE inline Location locate(const Grid& grid, double x, double y, double z) {
#ifdef __CUDA_ARCH__
  const double radius = std::sqrt(__dmul_rn(x, x) + __dmul_rn(y, y));
#else
  const double radius = std::sqrt(x * x + y * y);
#endif
  Location at{radius, radius == 0 ? Complex{1, 0} : (1 / radius) * Complex{x, y},
              place(z - grid.zmin, grid.inv_dz), place(radius, grid.inv_dr)};
  at.z.node = grid.wrap_z(at.z.node);
  if (at.r.node > grid.Nr) at.r.node = grid.Nr;
  return at;
}

/// The weights of the Width nodes that start Width / 2 below a place's node: 2 is the linear
/// shape and 4 the cubic.
template <int Width>
struct Weights {
  double of[Width];
};

template <int Width>
constexpr Weights<Width> weights(double t) {
  const double u = 1 - t;
  if constexpr (Width == 2) {
    return {{u, t}};
  } else {
    return {{u * u * u * (1. / 6), 2. / 3 + t * t * (0.5 * t - 1), 2. / 3 + u * u * (0.5 * u - 1),
             t * t * t * (1. / 6)}};
  }
}

/// Radial weights with the correction of Ruyten, J. Comput. Phys. 105 (1993) 224.
template <int Width>
constexpr Weights<Width> ruyten_weights(double t, double beta) {
  Weights<Width> corrected = weights<Width>(t);
  corrected.of[Width / 2 - 1] += beta * t * (1 - t);
  corrected.of[Width / 2] -= beta * t * (1 - t);
  return corrected;
}

/// The sign of radial node n's weight in mode m. Mirroring in the axis turns r and theta round.
constexpr double mirror_sign(Index n, Index m, bool transverse) {
  return n < 0 && (m % 2 == 1) != transverse ? -1 : 1;
}

/// Calls `body` with a shape's width as a compile-time constant.
template <class Body>
void with_width(Index shape, const Body& body) {
  if (shape == cubic_shape) {
    body(std::integral_constant<int, 4>());
  } else {
    body(std::integral_constant<int, 2>());
  }
}

KASSAY_HOST_DEVICE inline void cell_index(const CellIndex& a, Index i) {
  const Location at = locate({a.zmin, 1 / a.dz, 1 / a.dr, a.Nz, a.Nr}, a.x[i], a.y[i], a.z[i]);
  a.cell[i] = at.z.node * (a.Nr + 1) + at.r.node;
}

}  // namespace kassay::pic
