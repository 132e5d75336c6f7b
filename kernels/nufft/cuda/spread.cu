#include "kernels/nufft/bins.hpp"
#include "kernels/nufft/cuda/spread.hpp"
#include "kernels/runtime/atomic.cuh"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/scratch.cuh"
#include "kernels/runtime/shared_memory.cuh"
#include "kernels/runtime/sort_pairs.hpp"

namespace kassay::cuda {
using namespace nufft;
namespace {

/// baseline: a thread a point, which adds to the grid with atomics.
template <int Dim, class Window>
__global__ void spread_kernel(Spreading<Dim, Window> job) {
  if (thread_index() >= job.strengths.size()) return;
  spread_point(job, thread_index(),
               [&](Index node, Complex value) { add_atomically(job.grid[node], value); });
}

struct BinnedPoints {
  View<Index> bins, points;
};

/// Where a point's window begins on each axis. This is decided once, and stored: nvcc fuses
/// multiplies and adds differently in each kernel, so a second kernel could put a point that lies
/// on a node at the next one, outside its bin.
template <int Dim>
using Footprints = std::array<Footprint, Dim>;

template <int Dim, class Window>
__global__ void find_bins_kernel(Spreading<Dim, Window> job, Bins<Dim> bins, BinnedPoints found,
                                 View<Footprints<Dim>> footprints) {
  const Index point = thread_index();
  if (point >= job.strengths.size()) return;
  std::array<int, Dim> start{};
  for (int axis = 0; axis < Dim; ++axis) {
    const Footprint footprint = job.locate(axis, point);
    footprints[point][axis] = footprint;
    start[axis] = footprint.start;
  }
  found.bins[point] = bins.containing(start);
  found.points[point] = point;
}

template <int Dim, class Window>
BinnedPoints sort_by_bin(const Spreading<Dim, Window>& job, const Bins<Dim>& bins,
                         View<Footprints<Dim>> footprints, Context& context) {
  const Index count = job.strengths.size();
  const auto list = [&](int slot) { return scratch<Index>(context, count, slot); };
  const BinnedPoints found{list(0), list(1)}, sorted{list(2), list(3)};
  launch(find_bins_kernel<Dim, Window>, count, context, job, bins, found, footprints);
  sort_pairs(found.bins, found.points, sorted.bins, sorted.points, bins.count(), context);
  return sorted;
}

/// The end of the run of equal values that starts at `first`, or `end` if that comes sooner.
__device__ Index end_of_run(View<Index> sorted, Index first, Index end) {
  for (Index last = first; last + 1 < end;) {
    const Index middle = (last + end) / 2;
    (sorted[middle] == sorted[first] ? last : end) = middle;
  }
  return end;
}

/// A tile holds a bin and the windows that start in it.
template <int Dim>
struct Tile {
  int side;

  constexpr Tile(int bin_side, int width) : side(bin_side + width - 1) {}
  constexpr Index size() const { return Index{side} * side * (Dim == 3 ? side : 1); }
  constexpr std::size_t bytes() const { return size() * sizeof(Complex); }
};

template <int Dim, class Window>
__device__ void add_to_tile(const Spreading<Dim, Window>& job, const Bins<Dim>& bins,
                            const Footprints<Dim>& footprints, Complex strength, Complex* sums) {
  Stencil<Window> stencils[Dim];
  for (int axis = 0; axis < Dim; ++axis) {
    stencils[axis].weights.set(job.windows[axis], footprints[axis].offset);
    stencils[axis].start = bins.within(footprints[axis].start);
    stencils[axis].extent = Tile<Dim>(bins.side(), job.width()).side;
  }
  scatter(job, stencils, strength,
          [&](Index cell, Complex value) { add_atomically(sums[cell], value); });
}

template <int Dim, class Window>
__device__ Index grid_node(const Spreading<Dim, Window>& job, const std::array<int, Dim>& origin,
                           int side, int cell) {
  Index node = 0, stride = 1;
  for (int axis = Dim - 1; axis >= 0; --axis, cell /= side) {
    node += stride * wrapped(origin[axis] + cell % side, job.windows[axis].nodes);
    stride *= job.windows[axis].nodes;
  }
  return node;
}

constexpr int points_per_thread = 2;

/// binned: points are sorted by bin, and each block takes an equal share of them, which splits a
/// crowded bin. It sums each of its bins in shared memory, and adds that to the grid once.
template <int Dim, class Window>
__global__ void spread_binned_kernel(Spreading<Dim, Window> job, Bins<Dim> bins,
                                     BinnedPoints sorted, View<Footprints<Dim>> footprints) {
  extern __shared__ Complex sums[];
  const Tile<Dim> tile(bins.side(), job.width());
  const Index share = Index{blockDim.x} * points_per_thread;
  const Index share_end = min((blockIdx.x + 1) * share, job.strengths.size());

  for (Index first = blockIdx.x * share, end = 0; first < share_end; first = end) {
    end = end_of_run(sorted.bins, first, share_end);
    for (int cell = threadIdx.x; cell < tile.size(); cell += blockDim.x) sums[cell] = {0, 0};
    __syncthreads();
    for (Index i = first + threadIdx.x; i < end; i += blockDim.x) {
      const Index point = sorted.points[i];
      add_to_tile<Dim>(job, bins, footprints[point], job.strengths[point], sums);
    }
    __syncthreads();
    // A thread empties the cells that it will clear, so the next bin needs no barrier first.
    const std::array<int, Dim> origin = bins.origin(sorted.bins[first]);
    for (int cell = threadIdx.x; cell < tile.size(); cell += blockDim.x) {
      const Complex sum = sums[cell];
      if (sum.re != 0 || sum.im != 0)
        add_atomically(job.grid[grid_node<Dim>(job, origin, tile.side, cell)], sum);
    }
  }
}

}  // namespace

template <int Dim, class Window>
void spread_directly(const Spreading<Dim, Window>& job, Context& context) {
  launch(spread_kernel<Dim, Window>, job.strengths.size(), context, job);
}

template <int Dim, class Window>
void spread_binned(const Spreading<Dim, Window>& job, Context& context) {
  if (job.strengths.size() == 0) return;
  const auto tile_bytes = [&](int shift) { return Tile<Dim>(1 << shift, job.width()).bytes(); };
  int shift = Dim == 2 ? 5 : 3;
  while (shift > 0 && tile_bytes(shift) > most_shared_memory()) --shift;
  if (shift == 0) return spread_directly(job, context);  // The window alone is too wide.

  const Bins<Dim> bins(job, shift);
  const auto footprints = scratch<Footprints<Dim>>(context, job.strengths.size());
  const BinnedPoints sorted = sort_by_bin<Dim>(job, bins, footprints, context);
  Geometry geometry = thread_per(blocks_for(job.strengths.size(), points_per_thread), context);
  geometry.shared_bytes = tile_bytes(shift);
  allow_shared_memory(spread_binned_kernel<Dim, Window>, geometry.shared_bytes);
  launch(spread_binned_kernel<Dim, Window>, geometry, context, job, bins, sorted, footprints);
}

template void spread_directly(const Spreading<2, Gaussian>&, Context&);
template void spread_directly(const Spreading<3, Gaussian>&, Context&);
template void spread_binned(const Spreading<2, Semicircle>&, Context&);
template void spread_binned(const Spreading<3, Semicircle>&, Context&);

void spread_2d(const Spread2d& a, Context& context) {
  spread_directly(without_products(gaussian_spreading(a)), context);
}

void spread_3d(const Spread3d& a, Context& context) {
  spread_directly(gaussian_spreading(a), context);
}

void spread_2d_binned(const Spread2d& a, Context& context) {
  spread_binned(gaussian_spreading(a), context);
}

void spread_3d_binned(const Spread3d& a, Context& context) {
  spread_binned(gaussian_spreading(a), context);
}

}  // namespace kassay::cuda
