// baseline: sort by cell, then give each cell a thread that sums its particles in registers.
#include "kernels/pic/particles/deposit.hpp"
#include "kernels/runtime/atomic.cuh"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/scratch.cuh"

namespace kassay::cuda {
namespace {

template <int Width, class Deposit>
__global__ void deposit_per_cell_kernel(Deposit a, View<const Index> order,
                                        View<const Index> prefix_sum) {
  const Index cell = thread_index();
  if (cell >= prefix_sum.size()) return;
  const Index first = cell == 0 ? 0 : prefix_sum[cell - 1], last = prefix_sum[cell];
  if (first == last) return;

  const auto targets = pic::targets(a);
  const pic::Grid grid = pic::grid_of(a, targets[0]);
  const Index j = cell / (grid.Nr + 1), n = cell % (grid.Nr + 1);
  // The cubic current's 96 sums would spill, so its components take turns.
  constexpr int components = pic::components<Deposit>, together = Width == 4 ? 1 : components;
  for (Index m = 0; m < targets[0].extent(0); ++m) {
#pragma unroll
    for (int turn = 0; turn < components / together; ++turn) {
      Complex sums[together][Width][Width] = {};
      for (Index k = first; k < last; ++k) {
        const Index i = order[k];
        pic::scatter<Width>(a, i, pic::locate(grid, a.x[i], a.y[i], a.z[i]), m,
                            [&](int c, int dj, int dn, Complex value) {
                              if (c / together == turn) sums[c % together][dj][dn] += value;
                            });
      }
#pragma unroll
      for (int c = 0; c < together; ++c) {
#pragma unroll
        for (int node = 0; node < Width * Width; ++node) {
          const int dj = node / Width, dn = node % Width;
          const Index element = pic::stencil_element<Width>(grid, m, j, n, dj, dn);
          add_atomically(targets[turn * together + c][element], sums[c][dj][dn]);
        }
      }
    }
  }
}

template <class Deposit>
void deposit(const Deposit& a, Context& context) {
  const Index Nz = pic::targets(a)[0].extent(1), Nr = pic::targets(a)[0].extent(2);
  const Index count = a.x.size(), cells = Nz * (Nr + 1);
  const View<Index> cell = scratch<Index>(context, count, 0);
  const View<Index> order = scratch<Index>(context, count, 1);
  const View<Index> sorted_cell = scratch<Index>(context, count, 2);
  const View<Index> prefix_sum = scratch<Index>(context, cells, 3);
  // The sort keeps its own block size, and its own scratch memory.
  Context& sorting = context.cached<Context>();
  sorting.stream = context.stream;
  cell_index({a.x, a.y, a.z, a.zmin, a.dz, a.dr, Nz, Nr, cell}, sorting);
  sort({cell, cells, order, sorted_cell, prefix_sum}, sorting);
  launch(a.shape == cubic_shape ? deposit_per_cell_kernel<4, Deposit>
                                : deposit_per_cell_kernel<2, Deposit>,
         thread_per(cells, context, 32), context, a, order, prefix_sum);
}

}  // namespace

void deposit_charge(const DepositCharge& a, Context& context) { deposit(a, context); }
void deposit_current(const DepositCurrent& a, Context& context) { deposit(a, context); }

}  // namespace kassay::cuda
