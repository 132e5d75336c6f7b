#include "kernels/pic/particles/shape.hpp"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/scratch.cuh"
#include "kernels/runtime/sort_pairs.hpp"

namespace kassay::cuda {
namespace {

__global__ void cell_index_kernel(CellIndex a) {
  const Index i = thread_index();
  if (i < a.cell.size()) pic::cell_index(a, i);
}

__global__ void iota_kernel(View<Index> positions) {
  const Index i = thread_index();
  if (i < positions.size()) positions[i] = i;
}

/// Each cell bisects the sorted keys for the first particle beyond it.
__global__ void prefix_sum_kernel(Sort a) {
  const Index cell = thread_index();
  if (cell >= a.n_cells) return;
  Index low = 0, high = a.sorted_cell.size();
  while (low < high) {
    const Index middle = (low + high) / 2;
    if (a.sorted_cell[middle] <= cell) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  a.prefix_sum[cell] = low;
}

__global__ void permute_kernel(Permute a) {
  const Index k = thread_index();
  if (k < a.result.size()) a.result[k] = a.array[a.order[k]];
}

}  // namespace

void cell_index(const CellIndex& a, Context& context) {
  launch(cell_index_kernel, a.cell.size(), context, a);
}

void sort(const Sort& a, Context& context) {
  const Index count = a.cell.size();
  if (count > 0) {
    const View<Index> positions = scratch<Index>(context, count);
    launch(iota_kernel, count, context, positions);
    sort_pairs(a.cell, positions, a.sorted_cell, a.order, a.n_cells, context);
  }
  launch(prefix_sum_kernel, a.n_cells, context, a);
}

void permute(const Permute& a, Context& context) {
  launch(permute_kernel, a.result.size(), context, a);
}

}  // namespace kassay::cuda
