#include "kernels/pic/fused/cpu/field_cache.hpp"

namespace kassay::pic::fused {

void FieldCache::open(View<const Complex, 4> fields, const Grid& grid, int width) {
  fields_ = fields;
  grid_ = grid;
  width_ = width;
  reset(-width / 2, grid.Nz + width / 2 - 1, grid.Nr + width, record(fields.extent(1)));
}

void FieldCache::load(Index begin, Index end) {
  const Grid grid = grid_;
  const int modes = fields_.extent(1);
  const Index component = modes * grid.Nr * grid.Nz;
  for (Index cell = 0; cell < grid.Nr + width_; ++cell) {
    const Index n = cell - width_ / 2;
    for (int m = 0; m < modes; ++m) {
      const double axial = (m == 0 ? 1 : 2) * mirror_sign(n, m, false);
      const double transverse = (m == 0 ? 1 : 2) * mirror_sign(n, m, true);
      const Complex* line = &fields_(0, m, grid.fold_r(n), 0);
      const Index ahead = (grid.fold_r(n + lookahead) - grid.fold_r(n)) * grid.Nz;
      for (Index j = begin; j < end; ++j) {
        const Complex* node = line + grid.wrap_z(j);
        for (int c = 0; c < 6; ++c) __builtin_prefetch(node + c * component + ahead);
        const auto [Er, Et] = to_rt(transverse * node[0], transverse * node[component]);
        const auto [Br, Bt] =
            to_rt(transverse * node[3 * component], transverse * node[4 * component]);
        const Complex Ez = axial * node[2 * component];
        const Complex Bz = axial * node[5 * component];
        Four* packed = rows()[j] + cell * record(modes);
        if (m == 0) {
          packed[0] = {Er.re, Et.re, Br.re, Bt.re};
          packed[1] = {Ez.re, Bz.re, 0, 0};
        } else {
          packed[record(m)] = {Er.re, Et.re, Br.re, Bt.re};
          packed[record(m) + 1] = {Er.im, Et.im, Br.im, Bt.im};
          packed[record(m) + 2] = {Ez.re, Bz.re, Ez.im, Bz.im};
        }
      }
    }
  }
}

}  // namespace kassay::pic::fused
