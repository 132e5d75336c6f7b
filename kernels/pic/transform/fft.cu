#include "kassay/pic/transform.hpp"
#include "kernels/runtime/complex.hpp"
#include "kernels/runtime/fft.cuh"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

__global__ void scale_kernel(FieldInOut field, double factor) {
  const Index i = thread_index();
  if (i < field.size()) field[i] *= factor;
}

void transform(FieldIn field, FieldOut result, int direction, Context& context) {
  if (field.size() == 0) return;
  const auto Nm = static_cast<int>(field.extent(0)), Nz = static_cast<int>(field.extent(1)),
             Nr = static_cast<int>(field.extent(2));
  // A plan batches along one axis only: the modes if there is one column, else the columns.
  if (Nr == 1) {
    context.cached<FftPlan>(Nz, 1, Nz, Nm).execute(field.data(), result.data(), direction, context);
    return;
  }
  const FftPlan& plan = context.cached<FftPlan>(Nz, Nr, 1, Nr);
  for (int m = 0; m < Nm; ++m) {
    plan.execute(field.slice(m).data(), result.slice(m).data(), direction, context);
  }
}

}  // namespace

void fft(const Fft& a, Context& context) { transform(a.field, a.result, CUFFT_FORWARD, context); }

void ifft(const InverseFft& a, Context& context) {
  transform(a.field, a.result, CUFFT_INVERSE, context);
  launch(scale_kernel, a.result.size(), context, a.result, 1.0 / a.result.extent(1));
}

}  // namespace kassay::cuda
