#include "kernels/runtime/launch.cuh"
#include "kernels/stencil/sweep.hpp"

namespace kassay::cuda {
namespace {

constexpr int rows_per_thread = 8;

__global__ void jacobi_kernel(Jacobi a) {
  const Index j = thread_index() / a.a.extent(1), i = thread_index() % a.a.extent(1);
  if (stencil::is_interior(a.a, j, i)) stencil::relax_cell(a, j, i);
}

/// register_rows: a thread walks down a few rows of one column, and keeps the two values that the
/// next row needs in registers.
__global__ void jacobi_register_rows_kernel(Jacobi a) {
  const Index first = 1 + thread_index() / a.a.extent(1) * rows_per_thread;
  const Index i = thread_index() % a.a.extent(1);
  if (!stencil::is_interior(a.a, first, i)) return;
  double above = a.a(first - 1, i), centre = a.a(first, i);
  for (Index j = first; j < first + rows_per_thread && j < a.a.extent(0) - 1; ++j) {
    const double below = a.a(j + 1, i);
    const double value = stencil::mean(a.a(j, i + 1), a.a(j, i - 1), above, below);
    a.a_new(j, i) = value;
    a.error(j, i) = value - centre;
    above = centre;
    centre = below;
  }
}

}  // namespace

void jacobi(const Jacobi& a, Context& context) { launch(jacobi_kernel, a.a.size(), context, a); }

void jacobi_register_rows(const Jacobi& a, Context& context) {
  if (!stencil::has_interior(a.a)) return;
  const Index bands = blocks_for(a.a.extent(0) - 2, rows_per_thread);
  launch(jacobi_register_rows_kernel, bands * a.a.extent(1), context, a);
}

}  // namespace kassay::cuda
