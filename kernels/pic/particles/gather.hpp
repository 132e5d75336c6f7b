// The fields that one particle feels.
#pragma once

#include "kernels/pic/particles/motion.hpp"
#include "kernels/pic/particles/shape.hpp"

namespace kassay::pic {

/// The Cartesian components of the vector whose cylindrical ones are on the grid.
template <int Width>
KASSAY_HOST_DEVICE Vector3 interpolate(const Grid& grid, const Location& at, FieldIn r, FieldIn t,
                                       FieldIn z) {
  const Weights<Width> wz = weights<Width>(at.z.fraction), wr = weights<Width>(at.r.fraction);
  double sum_r = 0, sum_t = 0, sum_z = 0;
  Complex phase{1, 0};  // exp(-i m theta), doubled from m = 1 on
  for (Index m = 0; m < r.extent(0); ++m) {
    Complex mode_r{}, mode_t{}, mode_z{};
    for (int dj = 0; dj < Width; ++dj) {
      const Index row = (m * grid.Nz + grid.wrap_z(at.z.node - Width / 2 + dj)) * grid.Nr;
      for (int dn = 0; dn < Width; ++dn) {
        const Index n = at.r.node - Width / 2 + dn, node = row + grid.fold_r(n);
        const double weight = wz.of[dj] * wr.of[dn];
        mode_r += (weight * mirror_sign(n, m, true)) * r[node];
        mode_t += (weight * mirror_sign(n, m, true)) * t[node];
        mode_z += (weight * mirror_sign(n, m, false)) * z[node];
      }
    }
    sum_r += (mode_r * phase).re;
    sum_t += (mode_t * phase).re;
    sum_z += (mode_z * phase).re;
    phase *= (m == 0 ? 2.0 : 1.0) * conj(at.angle);
  }
  const Complex transverse = Complex{sum_r, sum_t} * at.angle;
  return {transverse.re, transverse.im, sum_z};
}

template <int Width>
KASSAY_HOST_DEVICE void gather(const Gather& a, Index i) {
  const Grid grid = grid_of(a, a.grid_Er);
  const Location at = locate(grid, a.x[i], a.y[i], a.z[i]);
  Vector3 E{}, B{};
  if (at.radius < a.rmax_gather) {
    E = interpolate<Width>(grid, at, a.grid_Er, a.grid_Et, a.grid_Ez);
    B = interpolate<Width>(grid, at, a.grid_Br, a.grid_Bt, a.grid_Bz);
  }
  a.Ex[i] = E.x;
  a.Ey[i] = E.y;
  a.Ez[i] = E.z;
  a.Bx[i] = B.x;
  a.By[i] = B.y;
  a.Bz[i] = B.z;
}

}  // namespace kassay::pic
