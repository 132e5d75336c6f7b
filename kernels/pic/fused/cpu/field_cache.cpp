#include "kernels/pic/fused/cpu/field_cache.hpp"

namespace kassay::pic::fused {

void FieldCache::open(const AdvanceParticles& a, const Grid& grid, int width) {
  const double impulse = a.q * a.dt / a.mass;
  E_scale_ = impulse * (1 / si::c);
  B_scale_ = 0.5 * impulse;
  fields_ = a.fields;
  columns_.resize(width * width + 2 * modes());
  grid_ = grid;
  width_ = width;
  reset(-width / 2, grid.Nz + width / 2 - 1, grid.Nr + width, record(modes()));
}

std::array<Vector3, 2> FieldCache::bypass(const Location& at) const {
  const auto gather = width_ == 2 ? gather_vector<2, any_modes> : gather_vector<4, any_modes>;
  return {E_scale_ * gather(fields_.range(0, 3), grid_, at),
          B_scale_ * gather(fields_.range(3, 3), grid_, at)};
}

void FieldCache::load(Index begin, Index end) {
  for (Index cell = 0; cell < grid_.Nr + width_; ++cell) {
    const Index unfolded = cell - width_ / 2, n = grid_.fold_r(unfolded);
    for (int m = 0; m < modes(); ++m) {
      for (const int first : {0, 3}) {
        const double scale = (first == 0 ? E_scale_ : B_scale_) * (m == 0 ? 1 : 2);
        const double axial = scale * mirror_sign(unfolded, m, false);
        const double transverse = scale * mirror_sign(unfolded, m, true);
        const Complex *plus = &fields_(first, m, n, 0), *minus = &fields_(first + 1, m, n, 0);
        const Complex* along = &fields_(first + 2, m, n, 0);
        const Index offset = cell * record(modes()) + (m == 0 ? 0 : record(m));
        const int vector = first / 3;
        const Index ahead = (grid_.fold_r(unfolded + lookahead) - n) * grid_.Nz;
        for (Index row = begin; row < end; ++row) {
          const Index j = grid_.wrap_z(row);
          if (j % 4 == 0) {
            for (const Complex* line : {plus, minus, along}) __builtin_prefetch(line + j + ahead);
          }
          const auto [r, t] = to_rt(plus[j], minus[j]);
          double* const packed = rows()[row] + offset;
          double *const across = packed + 2 * vector, *const z = packed + (m == 0 ? 4 : 8) + vector;
          across[0] = transverse * r.re, across[1] = transverse * t.re;
          if (m > 0) across[4] = transverse * r.im, across[5] = transverse * t.im;
          z[0] = axial * along[j].re, z[2] = m == 0 ? 0 : axial * along[j].im;
        }
      }
    }
  }
}

}  // namespace kassay::pic::fused
