// wavefront: many sweeps for one trip through memory. They move down a tile together, each a row
// behind the one before, so only two rows of each are alive and those stay in the cache.
#include "kernels/runtime/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/stencil/wavefront.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <cmath>
#include <vector>

#include "kernels/runtime/host_scratch.hpp"
#include "kernels/runtime/parallel.hpp"
#include "kernels/stencil/wavefront.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::stencil::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Replaces `above`, which nothing needs afterwards, by the new values of `row`.
HWY_INLINE void relax_over(double* above, const double* row, const double* below, int size) {
  const hn::ScalableTag<double> tag;
  const auto quarter = Set(tag, 0.25);
#pragma GCC unroll 4
  for (int i = 0; i < size; i += hn::MaxLanes(tag)) {
    const auto sides = LoadU(tag, row + i + 1) + LoadU(tag, row + i - 1);
    Store(quarter * (sides + Load(tag, above + i) + Load(tag, below + i)), tag, above + i);
  }
  above[0] = row[0];
  above[size - 1] = row[size - 1];
}

/// Asks for one of `depth` shares of a row, so that memory works while the sweeps do.
HWY_INLINE void prefetch_share(GridIn grid, Span rows, Span columns, int j, int share) {
  constexpr int line = 8;
  if (j < 0 || j >= rows.size) return;
  const double* row = &grid(rows.first + j, columns.first);
  for (int i = share * line; i < columns.size; i += depth * line) hwy::Prefetch(row + i);
}

/// Gives the tile's largest change in the last pass, and otherwise 0.
double sweep_tile(const Pass& pass, Span rows, Span columns, RowRing& ring) {
  double update = 0;
  for (int front = 0; front < rows.own_end + pass.sweeps; ++front) {
    if (front < rows.size) {
      std::copy_n(&pass.from(rows.first + front, columns.first), columns.size, ring.row(0, front));
    }
    for (int sweep = 1; sweep <= std::min(pass.sweeps, front); ++sweep) {
      prefetch_share(pass.from, rows, columns, front + 1, sweep - 1);
      prefetch_share(pass.to, rows, columns, front - pass.sweeps, sweep - 1);
      const int j = front - sweep;
      const double* old = ring.row(sweep - 1, j);
      if (rows.is_inner(j)) {
        relax_over(ring.row(sweep, j), old, ring.row(sweep - 1, j + 1), columns.size);
      } else if (j < rows.size) {
        std::copy_n(old, columns.size, ring.row(sweep, j));
      }
    }
    const int j = front - pass.sweeps;
    if (!rows.owns(j)) continue;
    const double *done = ring.row(pass.sweeps, j), *before = ring.row(pass.sweeps - 1, j);
    std::copy(done + columns.own_begin, done + columns.own_end,
              &pass.to(rows.first + j, columns.first + columns.own_begin));
    if (!pass.is_last) continue;
#pragma omp simd reduction(max : update)
    for (int i = columns.own_begin; i < columns.own_end; ++i) {
      update = std::max(update, std::abs(done[i] - before[i]));
    }
  }
  return update;
}

}  // namespace kassay::stencil::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <omp.h>

namespace kassay::stencil {
HWY_EXPORT(sweep_tile);
}  // namespace kassay::stencil

namespace kassay::cpu {

void jacobi_solve_wavefront(const JacobiSolve& a, Context& context) {
  using namespace stencil;
  a.max_update[0] = 0;
  if (a.sweeps == 0 || !has_interior(a.a)) return;
  const Index n = a.a.extent(0), m = a.a.extent(1), across = tiles_along(m, own_columns);
  const View<double> updates = scratch<double>(context, tiles_along(n, own_rows) * across, 1);
  auto& rings = context.cached<std::vector<RowRing>>(context.threads);
  for_each_pass(a, scratch<double>(context, a.a.size()).data(), depth, [&](const Pass& pass) {
    const auto sweep = [&](Index tile) {
      const Span rows(tile / across, own_rows, pass.sweeps, n);
      const Span columns(tile % across, own_columns, pass.sweeps, m);
      RowRing& ring = rings[omp_get_thread_num()];
      updates[tile] = HWY_DYNAMIC_DISPATCH(sweep_tile)(pass, rows, columns, ring);
    };
    parallel_for(context, updates.size(), sweep, 1);
  });
  a.max_update[0] = std::ranges::max(updates);
}

}  // namespace kassay::cpu
#endif
