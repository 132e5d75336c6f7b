// The gather. The lanes hold one particle's components, so none is idle however short a run is. Two
// particles of a run share their loads.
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

/// The weight of each node, row by row.
template <int Width>
HWY_INLINE void weigh_nodes(const Locations& at, int i, Column* weights) {
  Real along_z[Width], along_r[Width];
  shape_weights(load(at.z_fraction.of + i), along_z);
  shape_weights(load(at.r_fraction.of + i), along_r);
  for (const Real& z : along_z) {
    for (const Real& r : along_r) store(z * r, weights++->of + i);
  }
}

/// A particle's first node in each of its rows.
template <int Width>
using Corners = std::array<const double*, Width>;

/// Gathers for particles that are in one cell, from i on.
template <int Width, int Particles>
struct CellGather {
  const Corners<Width>& corners;
  const Column *weights, *phases;
  Index i, record;
  Gathered& out;

  /// Adds `Modes` modes, from `first` on.
  template <int Modes, bool FromZero>
  HWY_INLINE void add(int first) const {
    constexpr int count = 3 * Modes - FromZero;
    // About a dozen chains of sums hide the latency of each, and fit AVX2's registers.
    constexpr int chains = Width > 2 && Particles * count <= 6 ? 2 : 1;
    const Index offset = FromZero ? 0 : FieldCache::record(first);
    Quad sums[chains * Particles][count];
    for (auto& own : sums) {
      for (Quad& sum : own) sum = Quad(0);
    }
#pragma GCC unroll 16
    for (int node = 0; node < Width * Width; ++node) {
      const double* values = corners[node / Width] + offset + node % Width * record;
      Quad weight[Particles];
      for (int p = 0; p < Particles; ++p) weight[p] = Quad(weights[node].of[i + p]);
#pragma GCC unroll 8
      for (int k = 0; k < count; ++k) {
        const Quad value = Quad::load(values + 4 * k);
        for (int p = 0; p < Particles; ++p) {
          Quad& sum = sums[node % chains * Particles + p][k];
          sum = mul_add(weight[p], value, sum);
        }
      }
    }
#pragma GCC unroll 2
    for (int p = 0; p < Particles; ++p) {
      const auto sum = [&](int k) HWY_ATTR {
        return chains == 1 ? sums[p][k] : sums[p][k] + sums[(chains - 1) * Particles + p][k];
      };
      Quad transverse = FromZero ? sum(0) : load(out.transverse[i + p]);
      Quad axial = FromZero ? sum(1) : load(out.axial[i + p]);
      for (int k = 2 * FromZero, m = first + FromZero; k < count; k += 3, ++m) {
        const Quad cos(phases[2 * m - 2].of[i + p]), sin(phases[2 * m - 1].of[i + p]);
        transverse = mul_add(cos, sum(k), mul_add(sin, sum(k + 1), transverse));
        axial = mul_add(halves(cos, sin), sum(k + 2), axial);
      }
      store(transverse, out.transverse[i + p]);
      store(axial, out.axial[i + p]);
    }
  }

  template <int Modes>
  HWY_INLINE void add_all(int modes) const {
    constexpr int first_modes = Modes == 1 ? 1 : 2;
    add<first_modes, true>(0);
    for (int m = first_modes; m < modes; ++m) add<1, false>(m);
  }
};

template <int Width, int Modes>
HWY_NOINLINE HWY_FLATTEN void gather(FieldCache& cache, const Locations& at, Batch batch,
                                     Gathered& out) {
  const int modes = mode_count<Modes>(cache.modes());
  const Index record = FieldCache::record(modes);
  Column* const weights = cache.columns();
  for (int i = 0; i < batch.count; i += lanes) {
    weigh_nodes<Width>(at, i, weights);
    if (modes > 2) store_phases(at, i, modes, weights + Width * Width);
  }
  const Column* const phases = modes > 2 ? weights + Width * Width : at.angle;

  const Index Nz = cache.grid().Nz;
  double* const* all_rows = cache.rows();
  for (Index i = 0; i < batch.count;) {
    double* const* rows = held_rows<Width, Width>(all_rows, Nz, at, i);
    if (HWY_UNLIKELY(!rows)) rows = gather_miss(cache, at, batch, i, out);
    if (HWY_UNLIKELY(!rows)) {
      ++i;
      continue;
    }
    Corners<Width> corners;
    for (int row = 0; row < Width; ++row) corners[row] = rows[row] + at.r_node(i) * record;
    const Index end = i + at.run_length(i);
    for (; i + 2 <= end; i += 2)
      CellGather<Width, 2>{corners, weights, phases, i, record, out}.template add_all<Modes>(modes);
    if (i < end)
      CellGather<Width, 1>{corners, weights, phases, i, record, out}.template add_all<Modes>(modes);
    i = end;
  }
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
