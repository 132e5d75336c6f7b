// `real_gemm`: with z last, a complex row is a real row of twice the length, so the Hankel
// transform needs no copies. The PML damping is a plain loop.
#include "kernels/pic/fused/elements.hpp"
#include "kernels/runtime/blas.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {
using namespace pic::fused;

void fused_hankel(const FusedHankel& a, Context& context) {
  constexpr Index strip = 512;  // Columns of one task.
  const View<const double, 3> field = real_planes(a.field);
  const View<double, 3> result = real_planes(a.result);
  if (field.size() == 0) return;
  const int Nr = field.extent(1), columns = field.extent(2);
  const Index strips = (columns + strip - 1) / strip;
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
