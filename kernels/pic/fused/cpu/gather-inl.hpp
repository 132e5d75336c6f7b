// The gather. For the particles of one cell it is a matrix product, of the cell's field values,
// which are broadcast, by the particles' weights, which are in the lanes.
#if defined(KASSAY_FUSED_GATHER) == defined(HWY_TARGET_TOGGLE)  // Once per Highway target.
#ifdef KASSAY_FUSED_GATHER
#undef KASSAY_FUSED_GATHER
#else
#define KASSAY_FUSED_GATHER
#endif

#include <hwy/highway.h>

#include "kernels/pic/fused/cpu/lanes-inl.hpp"
#include "kernels/pic/fused/cpu/misses.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {

/// The weight of each row. Then those of a row's values: for each node, for each harmonic.
template <int Width>
HWY_INLINE void weigh_nodes(const Locations& at, int i, int modes, Column* weights) {
  Real along_z[Width], along_r[Width];
  shape_weights(load(at.z_fraction.of + i), along_z);
  for (const Real& weight : along_z) store(weight, weights++->of + i);
  shape_weights(load(at.r_fraction.of + i), along_r);
  const Phase angle = angle_of(at, i);
  for (const Real& weight : along_r) {
    store(weight, weights++->of + i);
    Phase phase{weight * angle.cos, weight * angle.sin};
    for (int m = 1; m < modes; ++m) {
      if (m > 1) phase = phase * angle;
      store(phase.cos, weights++->of + i);
      store(phase.sin, weights++->of + i);
    }
  }
}

/// Gathers for a pack of particles from i on, as if all were in the cell of the first.
template <class P, int Width>
HWY_INLINE void gather_pack(double* const* rows, Index offset, Index record, const Column* weights,
                            Index i, Gathered& out) {
  P sums[6];
  for (P& sum : sums) sum = P(0);
  // The inner loop's length is left to run time: unrolled, it makes GCC spill the sums.
  for (int row = 0; row < Width; ++row) {
    const double* values = rows[row] + offset;
    const double* const end = values + Width * record;
    const Column* along_r = weights + Width;
    do {
      const P weight = P::load(weights[row].of + i) * P::load(along_r++->of + i);
      for (int c = 0; c < 6; ++c) sums[c] = mul_add(weight, P(values[c]), sums[c]);
    } while ((values += 6) != end);
  }
  for (int c = 0; c < 3; ++c) {
    store(sums[c], out.E[c].of + i);
    store(sums[3 + c], out.B[c].of + i);
  }
}

/// Lanes beyond the end of a run get wrong values, which the next run overwrites.
template <int Width>
HWY_NOINLINE HWY_FLATTEN void gather(FieldCache& cache, const Locations& at, Batch batch,
                                     Gathered& out) {
  const int modes = cache.modes();
  const Index record = cache.record();
  Column* weights = cache.columns();
  for (int i = 0; i < batch.count; i += lanes) weigh_nodes<Width>(at, i, modes, weights);
  const Index Nz = cache.grid().Nz;
  double* const* all_rows = cache.rows();
  for (Index i = 0; i < batch.count;) {
    double* const* rows = held_rows<Width, Width>(all_rows, Nz, at, i);
    if (HWY_UNLIKELY(!rows)) rows = gather_miss(cache, at, batch, i, out);
    if (HWY_UNLIKELY(!rows)) {
      ++i;
      continue;
    }
    const Index end = i + at.run_length(i), offset = at.r_node(i) * record;
    for (; end - i > Quad::size; i += lanes)
      gather_pack<Real, Width>(rows, offset, record, weights, i, out);
    if (i < end) gather_pack<Quad, Width>(rows, offset, record, weights, i, out);
    i = end;
  }
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
