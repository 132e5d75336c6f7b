#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/scratch.cuh"
#include "kernels/stencil/sweep.hpp"

namespace kassay::cuda {
namespace {

using stencil::Pass;
using stencil::Span;

/// Raises `result` to the largest `value` of the block. All its threads must call this. Doubles
/// that are not negative have the order of their bits.
__device__ void raise_to_block_max(double* result, double value) {
  __shared__ unsigned long long largest;
  if (threadIdx.x == 0) largest = 0;
  __syncthreads();
  atomicMax(&largest, static_cast<unsigned long long>(__double_as_longlong(value)));
  __syncthreads();
  if (threadIdx.x == 0) atomicMax(reinterpret_cast<unsigned long long*>(result), largest);
}

__global__ void sweep_kernel(Pass pass, double* max_update) {
  const Index cell = thread_index(), j = cell / pass.from.extent(1), i = cell % pass.from.extent(1);
  double update = 0;
  if (cell < pass.from.size()) {
    const bool moves = pass.sweeps > 0 && stencil::is_interior(pass.from, j, i);
    const double value = moves ? stencil::mean_around(pass.from, j, i) : pass.from[cell];
    update = fabs(value - pass.from[cell]);
    pass.to[cell] = value;
  }
  if (pass.is_last) raise_to_block_max(max_update, update);
}

// Two tiles of 40 by 64 fit in the 48 KiB of shared memory that a block has without asking.
constexpr int depth = 4, own_rows = 32, own_columns = 56;
constexpr int tile_rows = own_rows + 2 * depth, tile_columns = own_columns + 2 * depth;

/// Shares a tile's cells among the threads of a block, the same way at every call.
template <class Body>
__device__ void for_each_cell(Span rows, Span columns, const Body& body) {
  for (int cell = threadIdx.x; cell < rows.size * tile_columns; cell += blockDim.x) {
    if (cell % tile_columns < columns.size) body(cell / tile_columns, cell % tile_columns);
  }
}

/// shared_tile: a block makes several sweeps of a tile in shared memory before writing it back.
__global__ void sweep_shared_tile_kernel(Pass pass, double* max_update) {
  __shared__ double tile[2][tile_rows][tile_columns];
  const Index across = stencil::tiles_along(pass.from.extent(1), own_columns);
  const Span rows(blockIdx.x / across, own_rows, depth, pass.from.extent(0));
  const Span columns(blockIdx.x % across, own_columns, depth, pass.from.extent(1));

  for_each_cell(rows, columns, [&](int j, int i) {
    tile[0][j][i] = pass.from(rows.first + j, columns.first + i);
  });
  for (int sweep = 0; sweep < pass.sweeps; ++sweep) {
    __syncthreads();
    const auto& old = tile[sweep % 2];
    for_each_cell(rows, columns, [&](int j, int i) {
      tile[1 - sweep % 2][j][i] =
          rows.is_inner(j) && columns.is_inner(i)
              ? stencil::mean(old[j][i + 1], old[j][i - 1], old[j - 1][i], old[j + 1][i])
              : old[j][i];
    });
  }
  // A thread reads only cells that it wrote itself, so this needs no barrier.
  double update = 0;
  for_each_cell(rows, columns, [&](int j, int i) {
    if (!rows.owns(j) || !columns.owns(i)) return;
    pass.to(rows.first + j, columns.first + i) = tile[pass.sweeps % 2][j][i];
    if (pass.is_last) update = fmax(update, fabs(tile[0][j][i] - tile[1][j][i]));
  });
  if (pass.is_last) raise_to_block_max(max_update, update);
}

void solve(void (*kernel)(Pass, double*), Geometry geometry, int sweeps_per_pass,
           const JacobiSolve& a, Context& context) {
  check(cudaMemsetAsync(a.max_update.data(), 0, sizeof(double), stream_of(context)));
  if (a.sweeps == 0 || !stencil::has_interior(a.a)) return;
  double* spare = scratch<double>(context, a.a.size()).data();
  stencil::for_each_pass(a, spare, sweeps_per_pass, [&](const Pass& pass) {
    launch(kernel, geometry, context, pass, a.max_update.data());
  });
}

}  // namespace

void jacobi_solve(const JacobiSolve& a, Context& context) {
  solve(sweep_kernel, thread_per(a.a.size(), context), 1, a, context);
}

void jacobi_solve_shared_tile(const JacobiSolve& a, Context& context) {
  const Index tiles = stencil::tiles_along(a.a.extent(0), own_rows) *
                      stencil::tiles_along(a.a.extent(1), own_columns);
  solve(sweep_shared_tile_kernel, block_per(tiles, context), depth, a, context);
}

}  // namespace kassay::cuda
