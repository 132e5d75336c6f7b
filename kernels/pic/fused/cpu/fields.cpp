// `real_gemm`: with z last, a complex row is a real row of twice the length, so the Hankel
// transform needs no copies. The PML damping is a plain loop.
#include "kernels/pic/fused/elements.hpp"
#include "kernels/runtime/blas.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {
using namespace pic::fused;

void fused_hankel(const FusedHankel& a, Context& context) {
  const View<const double, 3> field = real_planes(a.field);
  const View<double, 3> result = real_planes(a.result);
  if (field.size() == 0) return;
  const int Nr = field.extent(1), columns = field.extent(2);
  // Whole planes are fastest, so they are cut into strips only as far as the threads need tasks.
  constexpr Index tasks_per_thread = 4, least_strip = 128;
  const auto parts = [](Index total, Index each) { return (total + each - 1) / each; };
  const Index wanted = parts(tasks_per_thread * context.threads, field.extent(0));
  const Index strip = std::max(parts(columns, wanted), least_strip);
  const Index strips = parts(columns, strip);
  const auto transform_strip = [&](Index task) {
    const Index k = task / strips, first = task % strips * strip;
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, Nr, std::min(strip, columns - first), Nr,
                1, a.matrix.slice(k).data(), Nr, &field(k, 0, first), columns, 0,
                &result(k, 0, first), columns);
  };
  const SerialBlas serial;
  parallel_for(context, field.extent(0) * strips, transform_strip, 1);
}

void fused_damp_pml(const FusedDampPml& a, Context& context) {
  const auto damp_line = [a](Index line) {
    for (Index j = 0; j < a.fields.extent(3); ++j) damp_pml(a, line, j);
  };
  parallel_for(context, damped_lines(a), damp_line, 1);
}

}  // namespace kassay::cpu
