// closed_form: the cost follows from the lines' directions and moments, with no multivector.
#include "kassay/cga.hpp"
#include "kernels/cga/lines.hpp"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

constexpr int tile_rows = 32;

__global__ void line_cost_closed_form_kernel(LineCost a) {
  const Index i = thread_index();
  if (i < a.cost.size()) a.cost[i] = closed_form_cost(cga::line_at(a.a, i), cga::line_at(a.b, i));
}

/// A block has some lines of `a` in shared memory, and each thread a line of `b` in registers.
__global__ void line_cost_matrix_closed_form_kernel(LineCostMatrix a, Index across) {
  __shared__ cga::Line lines[tile_rows];
  const Index first = blockIdx.x / across * tile_rows;
  const Index rows = min(Index{tile_rows}, a.a.extent(0) - first);
  for (Index i = threadIdx.x; i < rows; i += blockDim.x) lines[i] = cga::line_at(a.a, first + i);
  __syncthreads();

  const Index j = blockIdx.x % across * blockDim.x + threadIdx.x;
  if (j >= a.b.extent(0)) return;
  const cga::Line own = cga::line_at(a.b, j);
  for (Index i = 0; i < rows; ++i) a.cost(first + i, j) = closed_form_cost(lines[i], own);
}

}  // namespace

void line_cost_closed_form(const LineCost& a, Context& context) {
  launch(line_cost_closed_form_kernel, a.cost.size(), context, a);
}

void line_cost_matrix_closed_form(const LineCostMatrix& a, Context& context) {
  const Index across = thread_per(a.b.extent(0), context).blocks;
  const Index tiles = across * blocks_for(a.a.extent(0), tile_rows);
  launch(line_cost_matrix_closed_form_kernel, block_per(tiles, context), context, a, across);
}

}  // namespace kassay::cuda
