// The deposit of the cubic shape. A cell has too many sums for a run to repay adding each across
// lanes, so the lanes hold one particle's four nodes along r.
#if defined(KASSAY_FUSED_DEPOSIT_CUBIC) == defined(HWY_TARGET_TOGGLE)  // Once per Highway target.
#ifdef KASSAY_FUSED_DEPOSIT_CUBIC
#undef KASSAY_FUSED_DEPOSIT_CUBIC
#else
#define KASSAY_FUSED_DEPOSIT_CUBIC
#endif

#include <hwy/highway.h>

#include "kernels/pic/fused/cpu/lanes-inl.hpp"
#include "kernels/pic/fused/cpu/misses.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {

/// Consecutive particles of one cell. Their sums are a matrix product, of each row's share of an
/// amount by each harmonic's weights along r.
template <int Components>
struct CubicRun {
  Index begin, end;
  int harmonics;
  const Four* weights;  ///< For each particle and harmonic
  double* records[4];   ///< The cell's, in each of its rows

  /// Adds component c of the harmonics from `first` on, in groups that fill AVX2's registers.
  template <int Count = 3>
  HWY_INLINE void add(const Column* shares, int c, int first = 0) const {
    for (; first + Count <= harmonics; first += Count) {
      const auto node = [&](int row, int h) {
        return records[row] + 4 * ((first + h) * Components + c);
      };
      Quad sums[4][Count];
      for (int row = 0; row < 4; ++row) {
        for (int h = 0; h < Count; ++h) sums[row][h] = Quad::load(node(row, h));
      }
      Index i = begin;
      do {
        Quad own[Count];
        for (int h = 0; h < Count; ++h) own[h] = load(weights[i * harmonics + first + h]);
        for (int row = 0; row < 4; ++row) {
          const Quad share = Quad(shares[row].of[i]);
          for (int h = 0; h < Count; ++h) sums[row][h] = mul_add(share, own[h], sums[row][h]);
        }
      } while (++i < end);
      for (int row = 0; row < 4; ++row) {
        for (int h = 0; h < Count; ++h) store(sums[row][h], node(row, h));
      }
    }
    if constexpr (Count > 1) add<Count - 1>(shares, c, first);
  }
};

template <int Modes, int Components>
HWY_NOINLINE HWY_FLATTEN void deposit_cubic(SourceCache<Components>& cache, const Locations& at,
                                            const Column (&amounts)[Components], Batch batch) {
  const int modes = mode_count<Modes>(cache.modes());
  const int harmonics = 2 * modes - 1;
  Column *shares = cache.columns(), *bump = shares + 4 * Components, *phases = bump + 1;
  alignas(64) Four plain[batch_size];
  for (int i = 0; i < batch.count; i += lanes) {
    Real along_z[4], along_r[4];
    shape_weights(load(at.z_fraction.of + i), along_z);
    for (int c = 0; c < Components; ++c) {
      const Real amount = load(amounts[c].of + i);
      for (int row = 0; row < 4; ++row) store(along_z[row] * amount, shares[4 * c + row].of + i);
    }
    const Real t = load(at.r_fraction.of + i);
    shape_weights(t, along_r);
    for (int k = 0; k < Real::parts; ++k)
      StoreInterleaved4(along_r[0].part[k], along_r[1].part[k], along_r[2].part[k],
                        along_r[3].part[k], Real::tag, plain[i + k * Real::lanes].lane);
    store(neg_mul_add(t, t, t), bump->of + i);
    store_phases(at, i, modes, phases);
  }
  Four* weights = cache.batch_weights();
  const Four* corrections = cache.corrections();
  for (Index i = 0; i < batch.count; ++i) {
    const Four* own = corrections + at.r_node(i) * modes;
    const Quad uncorrected = load(plain[i]), size = Quad(bump->of[i]);
    store(mul_add(size, load(own[0]), uncorrected), weights[i * harmonics]);
#pragma GCC unroll 2
    for (int m = 1; m < modes; ++m) {
      const Quad along_r = mul_add(size, load(own[m]), uncorrected);
      for (const int h : {2 * m - 1, 2 * m})
        store(along_r * Quad(phases[h - 1].of[i]), weights[i * harmonics + h]);
    }
  }

  double* const* all_rows = cache.rows();
  const Index Nz = cache.grid().Nz;
  for (Index i = 0; i < batch.count;) {
    double* const* rows = held_rows<4, 4>(all_rows, Nz, at, i);
    if (HWY_UNLIKELY(!rows)) rows = deposit_miss(cache, at, amounts, batch, i);
    if (HWY_UNLIKELY(!rows)) {
      ++i;
      continue;
    }
    CubicRun<Components> run{i, i + at.run_length(i), harmonics, weights};
    for (int row = 0; row < 4; ++row)
      run.records[row] = rows[row] + at.r_node(i) * cache.record(modes);
    for (int c = 0; c < Components; ++c) run.add(shares + 4 * c, c);
    i = run.end;
  }
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
