// shared_tile: no sort. Each thread has a particle, and each block sums into a tile of shared
// memory placed at its first particle. Particles that are nearly sorted already all fall in it.
#include "kernels/pic/particles/deposit.hpp"
#include "kernels/runtime/atomic.cuh"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

constexpr int tile_rows = 8, tile_columns = 32, tile_nodes = tile_rows * tile_columns;
// Room for particles that have drifted behind the first.
constexpr int row_margin = 4, column_margin = 4;

template <int Width, class Deposit>
__global__ void deposit_shared_tile_kernel(Deposit a) {
  constexpr int components = pic::components<Deposit>;
  __shared__ Complex tile[components][tile_nodes];

  const auto targets = pic::targets(a);
  const pic::Grid grid = pic::grid_of(a, targets[0]);
  const Index i = thread_index(), first = i - threadIdx.x;
  const pic::Location anchor = pic::locate(grid, a.x[first], a.y[first], a.z[first]);
  const Index j0 = anchor.z.node - row_margin, n0 = anchor.r.node - column_margin;

  for (Index m = 0; m < targets[0].extent(0); ++m) {
    for (unsigned node = threadIdx.x; node < tile_nodes; node += blockDim.x) {
      for (int c = 0; c < components; ++c) tile[c][node] = {};
    }
    __syncthreads();

    if (i < a.x.size()) {
      const pic::Location at = pic::locate(grid, a.x[i], a.y[i], a.z[i]);
      const Index row = at.z.node - Width / 2 - j0, column = at.r.node - Width / 2 - n0;
      if (row >= 0 && row + Width <= tile_rows && column >= 0 && column + Width <= tile_columns) {
        pic::scatter<Width>(a, i, at, m, [&](int c, int dj, int dn, Complex value) {
          add_atomically(tile[c][(row + dj) * tile_columns + column + dn], value);
        });
      } else {
        pic::scatter<Width>(a, i, at, m, [&](int c, int dj, int dn, Complex value) {
          const Index element = pic::stencil_element<Width>(grid, m, at.z.node, at.r.node, dj, dn);
          add_atomically(targets[c][element], value);
        });
      }
    }
    __syncthreads();

    // A thread empties the nodes that it will clear, so the next mode needs no barrier first.
    for (unsigned node = threadIdx.x; node < tile_nodes; node += blockDim.x) {
      const Index j = grid.wrap_z(j0 + node / tile_columns);
      const Index n = grid.fold_r(n0 + node % tile_columns);
      for (int c = 0; c < components; ++c) {
        const Complex sum = tile[c][node];
        if (sum.re != 0 || sum.im != 0) add_atomically(targets[c](m, j, n), sum);
      }
    }
  }
}

template <class Deposit>
void deposit(const Deposit& a, Context& context) {
  launch(a.shape == cubic_shape ? deposit_shared_tile_kernel<4, Deposit>
                                : deposit_shared_tile_kernel<2, Deposit>,
         a.x.size(), context, a);
}

}  // namespace

void deposit_charge_shared_tile(const DepositCharge& a, Context& context) { deposit(a, context); }
void deposit_current_shared_tile(const DepositCurrent& a, Context& context) { deposit(a, context); }

}  // namespace kassay::cuda
