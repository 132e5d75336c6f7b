// The deposit of the linear shape. The particles of a long run are in the lanes, and the cell's
// sums stay in registers until it ends. Where runs are short, that costs more than it saves.
#if defined(KASSAY_FUSED_DEPOSIT_LINEAR) == defined(HWY_TARGET_TOGGLE)  // Once per Highway target.
#ifdef KASSAY_FUSED_DEPOSIT_LINEAR
#undef KASSAY_FUSED_DEPOSIT_LINEAR
#else
#define KASSAY_FUSED_DEPOSIT_LINEAR
#endif

#include <hwy/highway.h>

#include "kernels/pic/fused/cpu/lanes-inl.hpp"
#include "kernels/pic/fused/cpu/misses.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {

/// Sums over particles of an amount times 1, tr, tz and tz tr, which is cheaper than by node.
struct Moments {
  Vector plain, r, z, zr;

  static HWY_INLINE Moments of(Vector amount, Vector tz, Vector tr) {
    const Vector above = amount * tz;
    return {amount, amount * tr, above, above * tr};
  }

  HWY_INLINE void add(Vector amount, Vector tz, Vector tr) {
    const Vector above = amount * tz;
    *this = {plain + amount, mul_add(amount, tr, r), z + above, mul_add(above, tr, zr)};
  }

  HWY_INLINE void add_to(double* nodes) const {
    const Vector inner_above = z - zr, inner_below = plain - r - inner_above, outer_below = r - zr;
    store(Quad::load(nodes) +
              sum_lanes(inner_below.part[0], outer_below.part[0], inner_above.part[0], zr.part[0]),
          nodes);
  }
};

/// Consecutive particles of one cell. Its record's terms are numbered by harmonic and component.
template <int Components>
struct LinearRun {
  const Locations& at;
  const Column *amounts, &bump;
  const Column* phases;  ///< Of the harmonics from 1 on
  Index begin, length;
  const double* ruyten;  ///< The cell's coefficient for mode 0
  Index ruyten_stride;
  double* record;

  template <int Count>
  HWY_INLINE void add(int first) const {
    Vector beta[Count];
    for (int k = 0; k < Count; ++k)
      beta[k] = Vector(ruyten[(harmonic(first, k) + 1) / 2 * ruyten_stride]);
    const auto get = [](const Column& column, Index i)
                         HWY_ATTR { return Vector::load(column.of + i); };
    const auto term = [&](int k, Index i) HWY_ATTR {
      const int h = harmonic(first, k);
      const Vector amount = get(amounts[k % Components], i);
      return h == 0 ? amount : amount * get(phases[h - 1], i);
    };
    const auto tr = [&](int k, Index i) HWY_ATTR {
      return neg_mul_add(beta[k], get(bump, i), get(at.r_fraction, i));
    };
    // The last vector, which may not be full, starts the sums.
    const Index last = begin + ((length - 1) & -Vector::size);
    const auto own = FirstN(Vector::tag, begin + length - last);
    Moments sums[Count];
    for (int k = 0; k < Count; ++k) {
      Vector amount = term(k, last);
      amount.part[0] = IfThenElseZero(own, amount.part[0]);
      sums[k] = Moments::of(amount, get(at.z_fraction, last), tr(k, last));
    }
    for (Index i = begin; i < last; i += Vector::size) {
      for (int k = 0; k < Count; ++k) sums[k].add(term(k, i), get(at.z_fraction, i), tr(k, i));
    }
    for (int k = 0; k < Count; ++k) sums[k].add_to(record + 4 * (first + k));
  }

  /// A group of terms is either one harmonic of a vector or several of a scalar.
  static constexpr int harmonic(int first, int k) { return first / Components + k / Components; }
};

template <int Modes, int Components>
HWY_NOINLINE HWY_FLATTEN void deposit_runs(SourceCache<Components>& cache, const Locations& at,
                                           const Column (&amounts)[Components], Batch batch) {
  const int modes = mode_count<Modes>(cache.modes());
  Column &bump = *cache.columns(), *phases = &bump + 1;
  for (int i = 0; i < batch.count; i += lanes) {
    const Real t = load(at.r_fraction.of + i);
    store(neg_mul_add(t, t, t), bump.of + i);
    if (modes > 2) store_phases(at, i, modes, phases);
  }

  double* const* all_rows = cache.rows();
  const Index Nz = cache.grid().Nz;
  const View<const double, 2> ruyten = cache.ruyten();
  const int terms = Components * (2 * modes - 1);
  for (Index i = 0; i < batch.count;) {
    double* const* rows = held_rows<2, 1>(all_rows, Nz, at, i);
    if (HWY_UNLIKELY(!rows)) rows = deposit_miss(cache, at, amounts, batch, i);
    if (HWY_UNLIKELY(!rows)) {
      ++i;
      continue;
    }
    const Index cell = at.r_node(i);
    const LinearRun<Components> run{at,
                                    amounts,
                                    bump,
                                    modes > 2 ? phases : at.angle,
                                    i,
                                    at.run_length(i),
                                    &ruyten[cell],
                                    ruyten.extent(1),
                                    rows[0] + cell * cache.record(modes)};
    // Three terms have twelve sums, which leave four of AVX2's registers for operands.
    if (terms == 1) run.template add<1>(0);
    if (terms > 1) run.template add<3>(0);
    constexpr int group = Components == 3 ? 3 : 2;
#pragma GCC unroll 2
    for (int first = 3; first < terms; first += group) run.template add<group>(first);
    i += run.length;
  }
}

/// The lanes hold one particle's four nodes.
template <int Modes, int Components>
HWY_NOINLINE HWY_FLATTEN void deposit_singly(SourceCache<Components>& cache, const Locations& at,
                                             const Column (&amounts)[Components], Batch batch) {
  const int modes = mode_count<Modes>(cache.modes());
  for (int i = 0; i < batch.count && modes > 2; i += lanes)
    store_phases(at, i, modes, cache.columns());
  const Column* const phases = modes > 2 ? cache.columns() : at.angle;

  // Along each axis a node's weight is t or 1 - t.
  const Quad z_slope = load(Four{-1, -1, 1, 1}), z_start = load(Four{1, 1, 0, 0});
  const Quad r_slope = load(Four{-1, 1, -1, 1}), r_start = load(Four{1, 0, 1, 0});
  double* const* all_rows = cache.rows();
  const Four* corrections = cache.corrections();
  const Index Nz = cache.grid().Nz;
  const auto deposit = [&](Index i) HWY_ATTR {
    double* const* rows = held_rows<2, 1>(all_rows, Nz, at, i);
    if (HWY_UNLIKELY(!rows)) rows = deposit_miss(cache, at, amounts, batch, i);
    if (HWY_UNLIKELY(!rows)) return;
    const Index cell = at.r_node(i);
    double* sums = rows[0] + cell * cache.record(modes);
    Quad amount[Components];
    for (int c = 0; c < Components; ++c) amount[c] = Quad(amounts[c].of[i]);
    const auto add = [&](Quad weight) HWY_ATTR {
      for (int c = 0; c < Components; ++c, sums += 4)
        store(mul_add(weight, amount[c], Quad::load(sums)), sums);
    };
    const Quad along_z = mul_add(Quad(at.z_fraction.of[i]), z_slope, z_start);
    const Quad along_r = mul_add(Quad(at.r_fraction.of[i]), r_slope, r_start);
    const Quad bump = neg_mul_add(along_r, along_r, along_r);
    const auto weight = [&](int m) HWY_ATTR {
      return along_z * mul_add(bump, load(corrections[cell * modes + m]), along_r);
    };
    add(weight(0));
    for (int m = 1; m < modes; ++m) {
      const Quad own = weight(m);
      for (const int h : {2 * m - 2, 2 * m - 1}) add(own * Quad(phases[h].of[i]));
    }
  };
  // Neighbours mostly share a cell, and each would wait for the other's stores.
  const Index half = batch.count / 2;
  for (Index i = 0; i < half; ++i) deposit(i), deposit(i + half);
}

template <int Modes, int Components>
HWY_INLINE void deposit_linear(SourceCache<Components>& cache, const Locations& at,
                               const Column (&amounts)[Components], Batch batch) {
  constexpr int shortest_mean_run = Components == 3 ? 7 : 4;
  const bool has_long_runs = std::popcount(at.run_ends) * shortest_mean_run <= batch_size;
  (has_long_runs ? deposit_runs<Modes, Components>
                 : deposit_singly<Modes, Components>)(cache, at, amounts, batch);
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
