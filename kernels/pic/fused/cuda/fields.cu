// `one_pass`: a thread takes an element through every stage of the solver, so that each array
// crosses the memory bus once. `real_gemm`: with z last, a complex row is a real row of twice the
// length, so the Hankel transform is one batched product.
#include "kernels/pic/fused/elements.hpp"
#include "kernels/runtime/blas.cuh"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {
using namespace pic::fused;

/// The bound keeps a thread to 128 registers.
__global__ void __launch_bounds__(512, 1) solve_fields_kernel(SolveFields a) {
  const Index i = thread_index();
  if (i >= a.rho_prev.size()) return;
  const Element at{i / a.kz.size(), i % a.kz.size(), i};
  if (a.correct) correct_sources(a, at);
  if (!a.push) return;
  const Complex shift = window_shift(a, at.j);
  if (has_pml(a)) push_split_fields(a, at, shift);
  push_fields(a, at, shift);
}

__global__ void fused_damp_pml_kernel(FusedDampPml a) {
  const Index i = thread_index(), Nz = a.fields.extent(3);
  if (i < damped_lines(a) * Nz) damp_pml(a, i / Nz, i % Nz);
}

}  // namespace

void solve_fields(const SolveFields& a, Context& context) {
  launch(solve_fields_kernel, a.rho_prev.size(), context, a);
}

void fused_damp_pml(const FusedDampPml& a, Context& context) {
  launch(fused_damp_pml_kernel, damped_lines(a) * a.fields.extent(3), context, a);
}

void fused_hankel(const FusedHankel& a, Context& context) {
  multiply_batches(a.matrix, CUBLAS_OP_T, real_planes(a.field), real_planes(a.result), context);
}

}  // namespace kassay::cuda
