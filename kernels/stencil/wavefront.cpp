// wavefront: many sweeps for one trip through memory. They move down a tile together, each a row
// behind the one before, so only two rows of each are alive and those stay in the cache. Each takes
// a few rows at a time, which the next then finds in the first-level cache.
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
HWY_INLINE void relax_over(double* above, const double* row, const double* below, Index size) {
  const hn::ScalableTag<double> tag;
  const auto quarter = Set(tag, 0.25);
#pragma GCC unroll 4
  for (Index i = 0; i < size; i += Index{hn::MaxLanes(tag)}) {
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

/// Writes a row that has had all its sweeps. Gives its largest change if the pass is the last.
HWY_INLINE double finish_row(const Pass& pass, Span rows, Span columns, RowRing& ring, int j) {
  const double *done = ring.row(pass.sweeps, j), *before = ring.row(pass.sweeps - 1, j);
  std::copy(done + columns.own_begin, done + columns.own_end,
            &pass.to(rows.first + j, columns.first + columns.own_begin));
  double update = 0;
  if (!pass.is_last) return update;
#pragma omp simd reduction(max : update)
  for (int i = columns.own_begin; i < columns.own_end; ++i) {
    update = std::max(update, std::abs(done[i] - before[i]));
  }
  return update;
}

/// Gives the tile's largest change in the last pass, and otherwise 0.
double sweep_tile(const Pass& pass, Span rows, Span columns, RowRing& ring) {
  double update = 0;
  for (int front = 0; front < rows.own_end + pass.sweeps; front += stride) {
    // Sweep 0 reads the rows.
    for (int sweep = 0; sweep <= pass.sweeps; ++sweep) {
      for (int k = 0; k < stride; ++k) {
        if (const int share = (sweep - 1) * stride + k; sweep > 0) {
          prefetch_share(pass.from, rows, columns, front + stride + share / depth, share % depth);
          prefetch_share(pass.to, rows, columns, front - pass.sweeps + share / depth,
                         share % depth);
        }
        const int j = front - sweep + k;
        if (j < 0 || j >= rows.size) continue;
        const double* old =
            sweep == 0 ? &pass.from(rows.first + j, columns.first) : ring.row(sweep - 1, j);
        if (sweep > 0 && rows.is_inner(j)) {
          relax_over(ring.row(sweep, j), old, ring.row(sweep - 1, j + 1), columns.size);
        } else {
          std::copy_n(old, columns.size, ring.row(sweep, j));
        }
        if (sweep == pass.sweeps && rows.owns(j))
          update = std::max(update, finish_row(pass, rows, columns, ring, j));
      }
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
