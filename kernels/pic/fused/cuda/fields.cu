// `one_pass`: between batched FFTs, a thread takes an element through every stage of the solver.
// `real_gemm`: with z last, a complex row is a real row of twice the length, so the Hankel
// transform is one batched product.
#include "kernels/pic/fused/elements.hpp"
#include "kernels/runtime/blas.cuh"
#include "kernels/runtime/fft.cuh"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {
using namespace pic::fused;

/// The bound keeps a thread to 128 registers.
template <class Coefficient>
__global__ void __launch_bounds__(512, 1) solve_fields_kernel(SolveFields a, double scale) {
  const Index i = thread_index();
  if (i >= a.rho_prev.size()) return;
  const Element at{i / a.kz.size(), i % a.kz.size(), i};
  const Complex shift = pic::shift_factor(a.shift[at.j], a.n_move);
  if (a.correct) correct_sources<Coefficient>(a, at, shift, a.push ? 1 : scale);
  if (!a.push) return;
  if (has_pml(a)) push_split_fields(a, at, shift, scale);
  push_fields<Coefficient>(a, at, shift, scale);
}

/// All the lines of a stack, in place, in one call.
void transform_lines(View<Complex, 4> stack, int direction, Context& context) {
  if (stack.size() == 0) return;
  const auto Nz = static_cast<int>(stack.extent(3)), lines = static_cast<int>(stack.size() / Nz);
  context.cached<FftPlan>(Nz, 1, Nz, lines).execute(stack.data(), stack.data(), direction, context);
}

__global__ void fused_damp_pml_kernel(FusedDampPml a) {
  const Index i = thread_index(), Nz = a.fields.extent(3);
  if (i < damped_lines(a) * Nz) pic::fused::damp_pml(a, i / Nz, i % Nz);
}

}  // namespace

void solve_fields(const SolveFields& a, Context& context) {
  transform_lines(a.sources.range(0, sources_used(a)), CUFFT_FORWARD, context);
  if (a.push) transform_lines(a.fields, CUFFT_FORWARD, context);
  launch(is_standard(a) ? solve_fields_kernel<double> : solve_fields_kernel<Complex>,
         a.rho_prev.size(), context, a, inverse_scale(a));
  if (a.push || a.correct)
    transform_lines(a.push ? View<Complex, 4>(a.fields) : a.sources.range(0, 3), CUFFT_INVERSE,
                    context);
}

void fused_damp_pml(const FusedDampPml& a, Context& context) {
  launch(fused_damp_pml_kernel, damped_lines(a) * a.fields.extent(3), context, a);
}

void fused_hankel(const FusedHankel& a, Context& context) {
  multiply_batches(a.matrix, CUBLAS_OP_T, real_planes(a.field), real_planes(a.result), context);
}

}  // namespace kassay::cuda
