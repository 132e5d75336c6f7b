// The gather, with one particle's field components in the lanes. That needs no gather
// instructions, and costs the same whether or not neighbouring particles share a cell.
#if defined(KASSAY_FUSED_GATHER) == defined(HWY_TARGET_TOGGLE)  // Once per Highway target.
#ifdef KASSAY_FUSED_GATHER
#undef KASSAY_FUSED_GATHER
#else
#define KASSAY_FUSED_GATHER
#endif

#include <hwy/highway.h>

#include "kernels/pic/fused/cpu/field_cache.hpp"
#include "kernels/pic/fused/cpu/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {

/// pic::weights, each in all lanes.
template <int Width>
HWY_INLINE void splat_weights(double t, Quad (&weights)[Width]) {
  if constexpr (Width == 2) {
    weights[1] = splat(t);
    weights[0] = splat(1) - weights[1];
  } else {
    Four each;
    store(node_weights<Width>(splat(t)), each);
    for (int k = 0; k < Width; ++k) weights[k] = splat(each.lane[k]);
  }
}

/// Sums Count consecutive Fours of the records of a particle's nodes.
template <int Count, int Width>
HWY_INLINE void interpolate(const Four* const (&rows)[Width], int offset, int record,
                            const Quad (&along_z)[Width], const Quad (&along_r)[Width],
                            Quad (&sums)[Count]) {
#pragma GCC unroll 16
  for (int node = 0; node < Width * Width; ++node) {
    const Quad weight = along_z[node / Width] * along_r[node % Width];
    const Four* values = rows[node / Width] + node % Width * record + offset;
    for (int k = 0; k < Count; ++k) {
      sums[k] = node == 0 ? weight * load(values[k]) : mul_add(weight, load(values[k]), sums[k]);
    }
  }
}

/// Brings in the rows of particle i, or else gathers from the grid and returns null.
template <int Width>
HWY_NOINLINE Four* const* gather_miss(FieldCache& cache, const Locations& at, Batch batch, int i,
                                      Gathered& out) {
  const Location place = locate(cache.grid(), at.x[i], at.y[i], at.z[i]);
  const Index first = place.z.node - Width / 2;
  if (cache.hold(first, first + Width - 1, batch.first + i)) return cache.rows() + first;
  const Vector3 E =
      gather_vector<Width, any_modes>(cache.fields().range(0, 3), cache.grid(), place);
  const Vector3 B =
      gather_vector<Width, any_modes>(cache.fields().range(3, 3), cache.grid(), place);
  out.transverse[i] = {E.x, E.y, B.x, B.y};
  out.axial[i] = {E.z, B.z, 0, 0};
  return nullptr;
}

template <int Width, int Modes>
HWY_NOINLINE void gather_batch(FieldCache& cache, const Locations& at, Batch batch, Gathered& out) {
  const int modes = mode_count<Modes>(cache.fields().extent(1));
  const int record = FieldCache::record(modes);
  // Summing modes together gives the independent sums that hide a multiply-add's latency.
  constexpr int together = Modes == any_modes ? most_fixed_modes : Modes;
  const Index Nz = cache.grid().Nz;
  Four* const* all_rows = cache.rows();
  for (int i = 0; i < batch.count; ++i) {
    Four* const* own = held_rows<Width, Width>(all_rows, Nz, at, i);
    if (HWY_UNLIKELY(!own)) own = gather_miss<Width>(cache, at, batch, i, out);
    if (HWY_UNLIKELY(!own)) continue;
    const Four* rows[Width];
    for (int k = 0; k < Width; ++k) rows[k] = own[k] + Index{at.r_node[i]} * record;
    Quad along_z[Width], along_r[Width];
    splat_weights(at.z_fraction.of[i], along_z);
    splat_weights(at.r_fraction.of[i], along_r);

    Quad sums[FieldCache::record(together)];
    interpolate(rows, 0, record, along_z, along_r, sums);
    Quad transverse = sums[0], axial = sums[1];
    const Phase angle{splat(at.cos.of[i]), splat(at.sin.of[i])};
    Phase phase = angle;
    const auto add_mode = [&](const Quad* mode) HWY_ATTR {
      transverse = mul_add(phase.cos, mode[0], mul_add(phase.sin, mode[1], transverse));
      axial = mul_add(join_halves(phase.cos, phase.sin), mode[2], axial);
      phase = phase * angle;
    };
    for (int m = 1; m < together; ++m) add_mode(sums + FieldCache::record(m));
    for (int m = together; m < modes; ++m) {
      Quad further[3];
      interpolate(rows, FieldCache::record(m), record, along_z, along_r, further);
      add_mode(further);
    }
    store(transverse, out.transverse[i]);
    store(axial, out.axial[i]);
  }
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
