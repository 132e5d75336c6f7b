// FFTW is fastest on contiguous data, so columns are copied out and back a few at a time.
#include <omp.h>

#include <algorithm>

#include "kassay/pic/transform.hpp"
#include "kernels/runtime/complex.hpp"
#include "kernels/runtime/fftw.hpp"
#include "kernels/runtime/host_scratch.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {
namespace {

constexpr Index columns_at_once = 4;  // One cache line of a row.

void transform(FieldIn field, FieldOut result, int sign, double scale, Context& context) {
  if (field.size() == 0) return;
  const Index Nm = field.extent(0), Nz = field.extent(1), Nr = field.extent(2);
  const unsigned effort = planning_effort(field.size());
  const FftwPlan& plan = context.cached<FftwPlan>(static_cast<int>(Nz), sign, effort);

  if (Nr == 1) {
    const auto transform_row = [&](Index m) {
      plan.execute(field.slice(m).data(), result.slice(m).data());
      if (scale == 1) return;
      for (Complex& value : result.slice(m)) value *= scale;
    };
    parallel_for(context, Nm, transform_row, 4);
    return;
  }

  const View<Complex> storage =
      scratch<Complex>(context, context.threads * columns_at_once * 2 * Nz);
  const View<Complex, 4> buffers(storage.data(), {context.threads, 2, columns_at_once, Nz});
  const Index groups = (Nr + columns_at_once - 1) / columns_at_once;
  const auto transform_group = [&](Index task) {
    const Index m = task / groups, first = task % groups * columns_at_once;
    const Index columns = std::min(columns_at_once, Nr - first);
    const View<Complex, 3> own = buffers.slice(omp_get_thread_num());
    for (Index j = 0; j < Nz; ++j) {
      for (Index n = 0; n < columns; ++n) own(0, n, j) = field(m, j, first + n);
    }
    for (Index n = 0; n < columns; ++n) plan.execute(&own(0, n, 0), &own(1, n, 0));
    for (Index j = 0; j < Nz; ++j) {
      for (Index n = 0; n < columns; ++n) result(m, j, first + n) = scale * own(1, n, j);
    }
  };
  parallel_for(context, Nm * groups, transform_group, 1);
}

}  // namespace

void fft(const Fft& a, Context& context) { transform(a.field, a.result, FFTW_FORWARD, 1, context); }

void ifft(const InverseFft& a, Context& context) {
  transform(a.field, a.result, FFTW_BACKWARD, 1.0 / a.field.extent(1), context);
}

}  // namespace kassay::cpu
