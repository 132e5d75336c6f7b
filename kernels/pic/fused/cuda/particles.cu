// The `fitted_tile` variants. A thread keeps its particle in registers from the gather to the last
// deposit. A block sums its deposits in a tile of shared memory, which it fits round its own
// particles: long in r when they have just been sorted, and wider in z as they drift.
#include <algorithm>

#include "kernels/pic/fused/particle.hpp"
#include "kernels/runtime/atomic.cuh"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {
using namespace pic;
using namespace pic::fused;

/// Limits a thread to 128 registers.
constexpr int max_block = 512;
/// Doubles for each component, so 40 KiB for J and rho together.
constexpr int tile_capacity = 1280;
/// When a block's particles do not all fit, the tile gives up rows to keep this many columns.
constexpr int least_columns = 20;

/// Consecutive nodes along one axis.
struct Span {
  int first, count;

  __device__ bool holds(Index node, int width) const {
    return node >= first && node + width <= first + count;
  }
};

/// The first nodes of a block's stencils along one axis.
struct Spread {
  int lowest, highest, typical;

  __device__ int nodes(int width) const { return highest - lowest + width; }

  /// `count` of the nodes, as nearly centred on the typical stencil as they can be.
  __device__ Span choose(int count, int width) const {
    return {std::clamp(typical + (width - count) / 2, lowest, highest + width - count), count};
  }
};

struct AtomicAdd {
  __device__ void operator()(Complex& element, Complex value) const {
    add_atomically(element, value);
  }
};

/// Every thread of the block calls this, and the first `particles` of them deposit.
template <int Width, int Modes, int Components>
__device__ void deposit_through_tile(View<Complex, 4> target, const Grid& grid,
                                     View<const double, 2> ruyten, int particles,
                                     const Location& at, const double (&amounts)[Components]) {
  // Each component has a plane for mode 0, which is real, and two planes for each other mode.
  __shared__ double tile[Components][tile_capacity];
  __shared__ Spread spread_z, spread_r;
  const int thread = threadIdx.x, threads = blockDim.x;
  const int j = at.z.node - Width / 2, n = at.r.node - Width / 2;

  for (int k = thread; k < tile_capacity; k += threads) {
    for (int c = 0; c < Components; ++c) tile[c][k] = 0;
  }
  if (thread == particles / 2) {
    spread_z = {j, j, j};
    spread_r = {n, n, n};
  }
  __syncthreads();

  if (thread < particles) {
    atomicMin(&spread_z.lowest, j);
    atomicMax(&spread_z.highest, j);
    atomicMin(&spread_r.lowest, n);
    atomicMax(&spread_r.highest, n);
  }
  __syncthreads();

  const int modes = mode_count<Modes>(target.extent(1));
  const int plane = tile_capacity / (2 * modes - 1);
  const int room = std::max(plane / spread_z.nodes(Width), int{least_columns});
  const Span columns = spread_r.choose(std::min(spread_r.nodes(Width), room), Width);
  const Span rows = spread_z.choose(std::min(spread_z.nodes(Width), plane / columns.count), Width);

  if (thread < particles && rows.holds(j, Width) && columns.holds(n, Width)) {
    // Neighbouring threads often share a cell, so each starts at a different one of its nodes.
    for (unsigned turn = 0; turn < Width * Width; ++turn) {
      const int along_z = (turn + thread) % Width, along_r = (turn + thread) / Width % Width;
      const int node = (n + along_r - columns.first) * rows.count + j + along_z - rows.first;
      for_each_share<Width, Modes>(ruyten, at, along_z, along_r, [&](int m, Complex share) {
        for (int c = 0; c < Components; ++c) {
          atomicAdd(&tile[c][2 * m * plane + node], amounts[c] * share.re);
          if (m > 0) atomicAdd(&tile[c][(2 * m - 1) * plane + node], amounts[c] * share.im);
        }
      });
    }
  } else if (thread < particles) {
    deposit_on_grid<Width, Modes>(target, grid, ruyten, at, amounts, AtomicAdd());
  }
  __syncthreads();

  for (int node = thread; node < rows.count * columns.count; node += threads) {
    for (int m = 0; m < modes; ++m) {
      Complex sums[Components];
      bool touched = false;
      for (int c = 0; c < Components; ++c) {
        sums[c] = {tile[c][2 * m * plane + node], m > 0 ? tile[c][(2 * m - 1) * plane + node] : 0};
        touched |= sums[c].re != 0 || sums[c].im != 0;
      }
      if (!touched) continue;
      add_to_node(target, grid, m, columns.first + node / rows.count,
                  rows.first + node % rows.count, sums, AtomicAdd());
    }
  }
}

/// How many of this block's threads have a particle.
__device__ int particles_in_block(Index total) {
  return std::min<Index>(blockDim.x, total - Index{blockIdx.x} * blockDim.x);
}

template <int Width, int Modes>
__global__ void __launch_bounds__(max_block, 1)
    advance_particles_kernel(AdvanceParticles a, Grids grids) {
  const Index i = thread_index();
  const int particles = particles_in_block(a.x.size());
  const Deposits own = i < a.x.size() ? advance_particle<Width, Modes>(a, grids, i) : Deposits{};
  deposit_through_tile<Width, Modes>(a.sources.range(0, 3), grids.current, a.ruyten, particles,
                                     own.midway, {own.current.x, own.current.y, own.current.z});
  deposit_through_tile<Width, Modes>(a.sources.range(3, 1), grids.charge, a.ruyten, particles,
                                     own.end, {own.charge});
}

template <int Width, int Modes>
__global__ void __launch_bounds__(max_block, 1)
    fused_deposit_charge_kernel(FusedDepositCharge a, Grid grid) {
  const Index i = std::min(thread_index(), a.x.size() - 1);
  deposit_through_tile<Width, Modes>(as_stack(a.rho), grid, a.ruyten,
                                     particles_in_block(a.x.size()),
                                     locate(grid, a.x[i], a.y[i], a.z[i]), {a.q * a.w[i]});
}

}  // namespace

void advance_particles(const AdvanceParticles& a, Context& context) {
  with_width_and_modes(a.shape, a.fields.extent(1), [&](auto width, auto modes) {
    launch(advance_particles_kernel<width, modes>, a.x.size(), context, a, grids_of(a));
  });
}

void fused_deposit_charge(const FusedDepositCharge& a, Context& context) {
  with_width_and_modes(a.shape, a.rho.extent(0), [&](auto width, auto modes) {
    launch(fused_deposit_charge_kernel<width, modes>, a.x.size(), context, a, grid_of(a));
  });
}

}  // namespace kassay::cuda
