// The deposit, with a cell's nodes in the lanes, so that lanes never collide. Stores are what limit
// it, so consecutive particles of one cell are summed in registers, as in a matrix product.
#if defined(KASSAY_FUSED_DEPOSIT) == defined(HWY_TARGET_TOGGLE)  // Once per Highway target.
#ifdef KASSAY_FUSED_DEPOSIT
#undef KASSAY_FUSED_DEPOSIT
#else
#define KASSAY_FUSED_DEPOSIT
#endif

#include <hwy/highway.h>

#include "kernels/pic/fused/cpu/motion-inl.hpp"
#include "kernels/pic/fused/cpu/source_cache.hpp"
#include "kernels/pic/fused/cpu/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {

/// Leaves 4 of AVX2's 16 registers for operands.
constexpr int register_sums = 12;

/// Calls `use(h, weights)` for each harmonic h of particle i, with its phase times the weights of
/// the nodes in the lanes. `corrections` are those of its cell.
template <int Width, class Use>
HWY_INLINE void weigh_lanes(const Locations& at, int i, int modes, const Four* corrections,
                            const Use& use) {
  const Quad plain = node_weights<Width>(splat(at.r_fraction.of[i]));
  const Quad bump = splat(at.r_bump.of[i]);
  const auto weights = [&](int m) HWY_ATTR {
    const Quad along_r = mul_add(bump, load(corrections[m]), plain);
    if constexpr (Width == 4) return along_r;
    return along_r * mul_add(splat(at.z_fraction.of[i]), load({-1, -1, 1, 1}), load({1, 1, 0, 0}));
  };
  const Phase angle{splat(at.cos.of[i]), splat(at.sin.of[i])};
  Phase phase = angle;
  use(0, weights(0));
#pragma GCC unroll 2
  for (int m = 1; m < modes; ++m, phase = phase * angle) {
    const Quad unturned = weights(m);
    use(2 * m - 1, unturned * phase.cos);
    use(2 * m, unturned * phase.sin);
  }
}

/// The amounts that the cubic shape gives to each of its four rows.
template <int Components>
HWY_INLINE void weigh_rows(const Column (&amounts)[Components], const Locations& at, int count,
                           Column (&shares)[4 * Components]) {
  for (int i = 0; i < count; i += lanes) {
    const Real t = load(at.z_fraction.of + i);
    for (int row = 0; row < 4; ++row) {
      const Real s = row % 2 == 1 ? t : all(1) - t;
      const Real weight = row == 1 || row == 2
                              ? MulAdd(s * s, MulSub(all(0.5), s, all(1)), all(2. / 3))
                              : s * s * (s * all(1. / 6));
      for (int c = 0; c < Components; ++c) {
        store(weight * load(amounts[c].of + i), shares[row * Components + c].of + i);
      }
    }
  }
}

/// The first particle after `begin` that is in another cell.
HWY_INLINE int end_of_cell(const Locations& at, int begin, int count) {
  constexpr hn::ScalableTag<std::int32_t> nodes;
  const auto z = Set(nodes, at.z_node[begin]), r = Set(nodes, at.r_node[begin]);
  for (int i = begin + 1; i < count; i += Lanes(nodes)) {
    const auto same = And(LoadU(nodes, at.z_node + i) == z, LoadU(nodes, at.r_node + i) == r);
    if (!AllTrue(nodes, same)) return std::min<int>(i + FindFirstTrue(nodes, Not(same)), count);
  }
  return count;
}

/// Consecutive particles of one cell, and that cell's record in each of its rows.
template <int Rows, int Components>
struct CellRun {
  int begin, end;
  const Column* shares;  ///< For each row and component
  Four* records[Rows];

  /// Adds Count harmonics from `first` on. `weigh(i, weights)` gives particle i's weights for them.
  template <int Count, class Weigh>
  HWY_INLINE void add(int first, const Weigh& weigh) const {
    Quad sums[Rows][Count * Components];
    for (int row = 0; row < Rows; ++row) {
      for (int k = 0; k < Count * Components; ++k) {
        sums[row][k] = load(records[row][first * Components + k]);
      }
    }
    int i = begin;
    do {
      Quad weights[Count];
      weigh(i, weights);
      for (int term = 0; term < Rows * Components; ++term) {
        const Quad share = splat(shares[term].of[i]);
        for (int h = 0; h < Count; ++h) {
          Quad& sum = sums[term / Components][h * Components + term % Components];
          sum = mul_add(share, weights[h], sum);
        }
      }
    } while (++i < end);
    for (int row = 0; row < Rows; ++row) {
      for (int k = 0; k < Count * Components; ++k) {
        store(sums[row][k], records[row][first * Components + k]);
      }
    }
  }

  /// Adds the harmonics from `first` on, in groups that fit the registers, from stored weights.
  template <int Count = std::min(register_sums / (Rows * Components), 5)>
  HWY_INLINE void add_in_groups(const Four* stored, int harmonics, int first = 0) const {
    for (; first + Count <= harmonics; first += Count) {
      add<Count>(first, [&](int i, Quad* weights) HWY_ATTR {
        for (int h = 0; h < Count; ++h) weights[h] = load(stored[i * harmonics + first + h]);
      });
    }
    if constexpr (Count > 1) add_in_groups<Count - 1>(stored, harmonics, first);
  }
};

/// Brings in the rows of particle i, or else deposits it on the grid and returns null.
template <int Width, int Components>
HWY_NOINLINE Four* const* deposit_miss(SourceCache<Components>& cache, const Locations& at,
                                       const Column (&amounts)[Components], Batch batch, int i) {
  const Location place = locate(cache.grid(), at.x[i], at.y[i], at.z[i]);
  const Index first = place.z.node - Width / 2;
  if (cache.hold(first, first + rows_per_cell(Width) - 1, batch.first + i)) {
    return cache.rows() + first;
  }
  double own[Components];
  for (int c = 0; c < Components; ++c) own[c] = amounts[c].of[i];
  cache.bypass(place, own);
  return nullptr;
}

template <int Width, int Modes, int Components>
HWY_NOINLINE void deposit_batch(SourceCache<Components>& cache, const Locations& at,
                                const Column (&amounts)[Components], Batch batch) {
  constexpr int rows = rows_per_cell(Width);
  // If all of a cell's sums fit the registers, each weight is used once and need not be stored.
  constexpr bool one_group =
      Modes != any_modes && rows * SourceCache<Components>::record(Modes) <= register_sums;
  const int modes = mode_count<Modes>(cache.modes());
  const int harmonics = 2 * modes - 1;
  const Four* corrections = cache.corrections();
  Four* stored = cache.batch_weights();
  Column shares[4 * Components];
  if constexpr (Width == 4) weigh_rows(amounts, at, batch.count, shares);
  if constexpr (!one_group) {
    for (int i = 0; i < batch.count; ++i) {
      const Four* own = corrections + Index{at.r_node[i]} * modes;
      weigh_lanes<Width>(at, i, modes, own, [&](int h, Quad weights) HWY_ATTR {
        store(weights, stored[i * harmonics + h]);
      });
    }
  }

  Four* const* all_rows = cache.rows();
  const Index Nz = cache.grid().Nz;
  for (int begin = 0, end = 0; begin < batch.count; begin = end) {
    Four* const* own = held_rows<Width, rows>(all_rows, Nz, at, begin);
    end = own ? end_of_cell(at, begin, batch.count) : begin + 1;
    if (HWY_UNLIKELY(!own)) own = deposit_miss<Width>(cache, at, amounts, batch, begin);
    if (HWY_UNLIKELY(!own)) continue;
    const Index cell = at.r_node[begin];
    CellRun<rows, Components> run{begin, end, Width == 4 ? shares : amounts};
    for (int row = 0; row < rows; ++row) run.records[row] = own[row] + cell * cache.record(modes);
    if constexpr (one_group) {
      run.template add<2 * Modes - 1>(0, [&](int i, Quad* weights) HWY_ATTR {
        weigh_lanes<Width>(at, i, modes, corrections + cell * modes,
                           [&](int h, Quad value) HWY_ATTR { weights[h] = value; });
      });
    } else {
      run.add_in_groups(stored, harmonics);
    }
  }
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
