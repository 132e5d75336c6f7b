// The `cell_sums` variants. A thread keeps its particle in registers from the gather to the last
// deposit. A warp then sums the deposits of its particles cell by cell, and adds each sum to the
// grid once. It needs no atomic in shared memory, which for a double is a compare-and-swap loop.
#include <algorithm>

#include "kernels/pic/fused/particle.hpp"
#include "kernels/runtime/warp.cuh"

namespace kassay::cuda {
namespace {
using namespace pic;
using namespace pic::fused;

/// Limits a thread to 128 registers.
constexpr int max_block = 512;

/// What a lane tells its warp of its particle. An odd number of doubles keeps lanes in different
/// banks.
struct Source {
  double z_fraction, r_fraction, cosine, sine;
  double amounts[3];
};

/// The lanes whose particles share a cell, which need not be neighbours.
struct Cell {
  unsigned lanes;
  int z_node, r_node;
};

struct WarpMemory {
  Source sources[warp_size];
  Cell cells[warp_size];
};

/// Mode 0 is real, and much of a plasma is at rest.
struct AddUnlessZero {
  __device__ void operator()(Complex& element, Complex value) const {
    if (value.re != 0) atomicAdd(&element.re, value.re);
    if (value.im != 0) atomicAdd(&element.im, value.im);
  }
};

/// Returns the number of cells.
template <int Components>
__device__ int share_with_warp(WarpMemory& memory, const Grid& grid, bool has_particle,
                               const Location& at, const double (&amounts)[Components]) {
  const OwnWarp warp;
  Source& own = memory.sources[warp.lane];
  own.z_fraction = at.z.fraction;
  own.r_fraction = at.r.fraction;
  own.cosine = at.angle.re;
  own.sine = at.angle.im;
  for (int c = 0; c < Components; ++c) own.amounts[c] = amounts[c];
  const long long cell = has_particle ? at.z.node * (grid.Nr + 1) + at.r.node : -1;
  const unsigned lanes = __match_any_sync(warp.mask(), cell), below = (1U << warp.lane) - 1;
  const bool is_first = has_particle && (lanes & below) == 0;
  const unsigned firsts = __ballot_sync(warp.mask(), is_first);
  if (is_first) {
    memory.cells[__popc(firsts & below)] = {lanes, static_cast<int>(at.z.node),
                                            static_cast<int>(at.r.node)};
  }
  warp.sync();
  return __popc(firsts);
}

/// Every lane of the warp calls this. A lane takes one mode of one node of one cell at a time.
template <int Width, int Modes, int Components>
__device__ void deposit_by_cell(View<Complex, 4> target, const Grid& grid,
                                View<const double, 2> ruyten, bool has_particle, const Location& at,
                                const double (&amounts)[Components]) {
  extern __shared__ WarpMemory memories[];
  const OwnWarp warp;
  WarpMemory& memory = memories[warp.number];
  const int cells = share_with_warp(memory, grid, has_particle, at, amounts);
  const unsigned modes = mode_count<Modes>(target.extent(1));
  for (unsigned task = warp.lane; task < cells * modes * Width * Width; task += warp.lanes) {
    const int along_z = task % Width, along_r = task / Width % Width;
    const int m = task / (Width * Width) % modes;
    const Cell cell = memory.cells[task / (Width * Width) / modes];
    const double beta = ruyten(m, cell.r_node);
    Complex sums[Components] = {};
    for (unsigned rest = cell.lanes; rest != 0; rest &= rest - 1) {
      const Source& source = memory.sources[__ffs(rest) - 1];
      const double t = source.r_fraction;
      Complex share{node_weight<Width>(source.z_fraction, along_z) *
                        (node_weight<Width>(t, along_r) + beta * ruyten_term<Width>(t, along_r)),
                    0};
      const Complex angle{source.cosine, source.sine};
      for (int k = 1; k < static_cast<int>(modes); ++k) {
        if (k <= m) share *= angle;
      }
      for (int c = 0; c < Components; ++c) sums[c] += source.amounts[c] * share;
    }
    add_to_node(target, grid, m, cell.r_node - Width / 2 + along_r,
                cell.z_node - Width / 2 + along_z, sums, AddUnlessZero());
  }
  warp.sync();
}

template <int Width, int Modes>
__global__ void __launch_bounds__(max_block, 1)
    advance_particles_kernel(AdvanceParticles a, Grids grids) {
  const Index i = thread_index();
  const bool has_particle = i < a.x.size();
  const Deposits own = has_particle ? advance_particle<Width, Modes>(a, grids, i) : Deposits{};
  deposit_by_cell<Width, Modes>(a.sources.range(0, 3), grids.current, a.ruyten, has_particle,
                                own.midway, {own.current.x, own.current.y, own.current.z});
  deposit_by_cell<Width, Modes>(a.sources.range(3, 1), grids.charge, a.ruyten, has_particle,
                                own.end, {own.charge});
}

template <int Width, int Modes>
__global__ void __launch_bounds__(max_block, 1)
    fused_deposit_charge_kernel(FusedDepositCharge a, Grid grid) {
  const Index i = std::min(thread_index(), a.x.size() - 1);
  deposit_by_cell<Width, Modes>(as_stack(a.rho), grid, a.ruyten, i == thread_index(),
                                locate(grid, a.x[i], a.y[i], a.z[i]), {a.q * a.w[i]});
}

Geometry thread_per_particle(Index particles, const Context& context) {
  Geometry geometry = thread_per(particles, context);
  geometry.shared_bytes =
      warps_for(std::min<int>(geometry.block.x, max_block)) * sizeof(WarpMemory);
  return geometry;
}

}  // namespace

void advance_particles(const AdvanceParticles& a, Context& context) {
  with_width_and_modes(a.shape, a.fields.extent(1), [&](auto width, auto modes) {
    launch(advance_particles_kernel<width, modes>, thread_per_particle(a.x.size(), context),
           context, a, grids_of(a));
  });
}

void fused_deposit_charge(const FusedDepositCharge& a, Context& context) {
  with_width_and_modes(a.shape, a.rho.extent(0), [&](auto width, auto modes) {
    launch(fused_deposit_charge_kernel<width, modes>, thread_per_particle(a.x.size(), context),
           context, a, grid_of(a));
  });
}

}  // namespace kassay::cuda
