#include <algorithm>

#include "kernels/nufft/cuda/spread.hpp"
#include "kernels/nufft/cuda/warp_spread.cuh"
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

template <int Dim, class Window>
__global__ void find_bins_kernel(Spreading<Dim, Window> job, Bins<Dim> bins,
                                 SortedPoints<Dim> found) {
  const Index point = thread_index();
  if (point >= job.strengths.size()) return;
  std::array<int, Dim> start{};
  for (int axis = 0; axis < Dim; ++axis) {
    const Footprint footprint = job.locate(axis, point);
    found.footprints[point][axis] = footprint;
    start[axis] = footprint.start;
  }
  found.bins[point] = bins.containing(start);
  found.points[point] = point;
}

template <int Dim, class Window>
SortedPoints<Dim> sort_by_bin(const Spreading<Dim, Window>& job, const Bins<Dim>& bins,
                              Context& context) {
  const Index count = job.strengths.size();
  const auto list = [&](int slot) { return scratch<Index>(context, count, slot); };
  const auto footprints = scratch<Footprints<Dim>>(context, count);
  const SortedPoints<Dim> found{list(0), list(1), footprints}, sorted{list(2), list(3), footprints};
  launch(find_bins_kernel<Dim, Window>, count, context, job, bins, found);
  sort_pairs(found.bins, found.points, sorted.bins, sorted.points, bins.count(), context);
  return sorted;
}

NoPolynomials table_for(const Gaussian& /*window*/, Context& /*context*/) { return {}; }

const Polynomials& table_for(const Semicircle& window, Context& context) {
  return context.cached<Polynomials>(window.width, window.beta);
}

__device__ NoPolynomials share_with_block(const NoPolynomials& none) { return none; }

/// Lanes read different coefficients, which a kernel's arguments would serve one at a time.
__device__ const Polynomials& share_with_block(const Polynomials& polynomials) {
  struct alignas(Polynomials) Bytes {
    char bytes[sizeof(Polynomials)];
  };
  __shared__ Bytes storage;
  auto& copy = reinterpret_cast<Polynomials&>(storage);
  if (threadIdx.x == 0) copy.terms = polynomials.terms;
  for (unsigned k = threadIdx.x; k < polynomials.terms * unsigned{Semicircle::widest};
       k += blockDim.x) {
    const unsigned power = k / Semicircle::widest, node = k % Semicircle::widest;
    copy.coefficients[power][node] = polynomials.coefficients[power][node];
  }
  __syncthreads();
  return copy;
}

/// binned: points are sorted by bin, and each warp takes an equal share of them, which splits a
/// crowded bin.
template <int Dim, class Window, class Table>
__global__ void spread_binned_kernel(const __grid_constant__ Spreading<Dim, Window> job,
                                     Bins<Dim> bins, WarpLayout<Dim> layout,
                                     SortedPoints<Dim> sorted, Index share,
                                     const __grid_constant__ Table table) {
  extern __shared__ Complex memory[];
  const auto& shared_table = share_with_block(table);
  const Index first = (Index{blockIdx.x} * warps_for(blockDim.x) + OwnWarp().number) * share;
  WarpSpread<Dim, Window>(job, bins, layout, memory)
      .spread(sorted, first, min(first + share, job.strengths.size()), shared_table);
}

}  // namespace

template <int Dim, class Window>
void spread_directly(const Spreading<Dim, Window>& job, Context& context) {
  launch(spread_kernel<Dim, Window>, job.strengths.size(), context, job);
}

template <int Dim, class Window>
void spread_binned(const Spreading<Dim, Window>& job, Context& context) {
  if (job.strengths.size() == 0) return;
  constexpr int widest = 64, default_block = 128;
  const dim3 block = thread_per(0, context, default_block).block;
  const int warps = warps_for(block.x);
  const std::size_t room = (most_shared_memory() - sizeof(Polynomials)) / warps;
  const auto layout_for = [&](int shift) {
    return WarpLayout<Dim>{Box<Dim>(job.width()), Box<Dim>((1 << shift) + job.width() - 1),
                           shift > 0};
  };
  // Only a Gaussian can be as wide as its caller likes.
  if constexpr (std::is_same_v<Window, Gaussian>) {
    if (job.width() > widest || layout_for(0).bytes() > room) return spread_directly(job, context);
  }
  int shift = Dim == 2 ? 4 : 2;
  while (shift > 0 && layout_for(shift).bytes() > room) --shift;

  const Bins<Dim> bins(job, shift);
  const SortedPoints<Dim> sorted = sort_by_bin<Dim>(job, bins, context);
  // Enough warps to fill a device, and then shares that are long enough to pay for their tiles.
  constexpr Index busy_warps = 4096;
  const Index share = std::clamp<Index>(job.strengths.size() / busy_warps, 32, 512);
  const Geometry geometry{blocks_for(job.strengths.size(), share * warps), block,
                          warps * layout_for(shift).bytes()};
  const auto table = table_for(job.windows[0], context);
  const auto kernel = spread_binned_kernel<Dim, Window, std::remove_const_t<decltype(table)>>;
  allow_shared_memory(kernel, geometry.shared_bytes, sizeof table);
  launch(kernel, geometry, context, job, bins, layout_for(shift), sorted, share, table);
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
