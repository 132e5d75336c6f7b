// binned: points are sorted by bin, and each bin is summed in a tile that stays in the cache and
// is then added to the grid once. Vectors run along the last axis.
#include "kernels/runtime/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nufft/cpu/binned.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <omp.h>

#include "kernels/nufft/bins.hpp"
#include "kernels/nufft/cpu/sort.hpp"
#include "kernels/nufft/cpu/spread.hpp"
#include "kernels/nufft/cpu/tile-inl.hpp"
#include "kernels/runtime/host_scratch.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::nufft::HWY_NAMESPACE {

template <int Dim>
constexpr int bin_shift = Dim == 2 ? 5 : 4;

// A 3D tile is larger than the first-level cache, so its points are also sorted into pencils of 2
// by 2 rows, whose windows fit.
constexpr int pencils_along = (1 << bin_shift<3>) / 2;
template <int Dim>
constexpr int keys_per_bin = Dim == 2 ? 1 : pencils_along * pencils_along;

template <int Dim, class Window>
Order sort_points(const Spreading<Dim, Window> job, Context& context) {
  const View<std::uint32_t> keys = cpu::scratch<std::uint32_t>(context, job.strengths.size());
  const Bins<Dim> bins(job, bin_shift<Dim>);
#pragma omp parallel for num_threads(context.threads) \
    firstprivate(job, bins, keys) if (keys.size() > 1024)
  for (Index point = 0; point < keys.size(); ++point) {
    // `gather` finds the same nodes again, since host code is built with no contraction.
    std::array<int, Dim> start{};
    for (int axis = 0; axis < Dim; ++axis) start[axis] = job.locate(axis, point).start;
    const int pencil =
        Dim == 2 ? 0 : bins.within(start[0]) / 2 * pencils_along + bins.within(start[1]) / 2;
    keys[point] = static_cast<std::uint32_t>(bins.containing(start) * keys_per_bin<Dim> + pencil);
  }
  return sort_by_key(keys, bins.count() * keys_per_bin<Dim>, context);
}

/// Reads and locates the sorted points from `first` on. They lie anywhere in the inputs, so the
/// next batch is prefetched.
template <int Dim, class Window>
HWY_INLINE void gather(const Spreading<Dim, Window>& job, const Bins<Dim>& bins, View<Index> points,
                       Index first, Batch<Dim>& batch) {
  for (int i = 0; i < batch.count; ++i) {
    const Index point = points[first + i];
    const Index later = points[std::min(first + batch_size + i, points.size() - 1)];
    batch.strengths[i] = job.strengths[point];
    hwy::Prefetch(&job.strengths[later]);
    for (int axis = 0; axis < Dim; ++axis) {
      const Footprint footprint = job.locate(axis, point);
      batch.axes[axis].starts[i] = bins.within(footprint.start);
      batch.axes[axis].offsets[i] = footprint.offset;
      hwy::Prefetch(job.coordinates[axis] + later);
    }
  }
}

template <int Dim, class Window>
void spread(const Spreading<Dim, Window>& job, Context& context) {
  const Bins<Dim> bins(job, bin_shift<Dim>);
  const Order order = sort_points(job, context);
  const std::vector<Task> tasks = tasks_of(order, keys_per_bin<Dim>);
  const Weigher<Window> weigher(job.windows[0], context);
  Tile<Dim> tile(bins.side(), job.width());
  constexpr int tile_slot = -1;  // The transforms have the others.
  const View<Complex> sums =
      cpu::scratch<Complex>(context, context.threads * tile.size(), tile_slot);
  GridLocks locks;

#pragma omp parallel num_threads(context.threads) \
    firstprivate(job, bins, tile) if (tasks.size() > 1)
  {
    tile.use(&sums[omp_get_thread_num() * tile.size()]);
    Batch<Dim> batch;
#pragma omp for schedule(dynamic)
    for (const Task& task : tasks) {
      for (Index first = task.begin; first < task.end; first += batch_size) {
        batch.count = static_cast<int>(std::min<Index>(batch_size, task.end - first));
        gather(job, bins, order.points, first, batch);
        for (int axis = 0; axis < Dim; ++axis) {
          weigher.weigh(job.windows[axis], batch.count, batch.axes[axis]);
        }
        tile.add(batch);
      }
      tile.add_to(job, bins.origin(task.bin), locks);
    }
  }
}

template <int Dim>
void spread_gaussian(const Spreading<Dim, Gaussian>& job, Context& context) {
  job.width() > widest_window ? cpu::spread_directly(job, context) : spread(job, context);
}

// Highway dispatches only to functions that are not templates.
void gaussian_2d(const Spread2d& a, Context& context) {
  spread_gaussian(gaussian_spreading(a), context);
}
void gaussian_3d(const Spread3d& a, Context& context) {
  spread_gaussian(gaussian_spreading(a), context);
}
void semicircle_2d(const Spreading<2, Semicircle>& job, Context& context) { spread(job, context); }
void semicircle_3d(const Spreading<3, Semicircle>& job, Context& context) { spread(job, context); }

}  // namespace kassay::nufft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kassay::nufft {
HWY_EXPORT(gaussian_2d);
HWY_EXPORT(gaussian_3d);
HWY_EXPORT(semicircle_2d);
HWY_EXPORT(semicircle_3d);
}  // namespace kassay::nufft

namespace kassay::cpu {
using namespace nufft;

void spread_2d_binned(const Spread2d& a, Context& context) {
  HWY_DYNAMIC_DISPATCH(gaussian_2d)(a, context);
}

void spread_3d_binned(const Spread3d& a, Context& context) {
  HWY_DYNAMIC_DISPATCH(gaussian_3d)(a, context);
}

void spread_binned(const Spreading<2, Semicircle>& job, Context& context) {
  HWY_DYNAMIC_DISPATCH(semicircle_2d)(job, context);
}

void spread_binned(const Spreading<3, Semicircle>& job, Context& context) {
  HWY_DYNAMIC_DISPATCH(semicircle_3d)(job, context);
}

}  // namespace kassay::cpu
#endif
