// The matrix is real, so the real and imaginary parts become separate rows of one real product.
#include <omp.h>

#include <algorithm>

#include "kassay/pic/transform.hpp"
#include "kernels/runtime/blas.hpp"
#include "kernels/runtime/host_scratch.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {
namespace {

constexpr Index rows_at_once = 64;  // Their parts and product stay in the cache.

}  // namespace

void hankel(const Hankel& a, Context& context) {
  if (a.field.size() == 0) return;
  const Index Nz = a.field.extent(1);
  const auto Nr = static_cast<int>(a.field.extent(2));
  const View<double> storage = scratch<double>(context, 4 * rows_at_once * Nr * context.threads);
  const View<double, 4> buffers(storage.data(), {context.threads, 2, 2 * rows_at_once, Nr});
  const Index groups = (Nz + rows_at_once - 1) / rows_at_once;

  const auto transform_group = [&](Index task) {
    const Index m = task / groups, first = task % groups * rows_at_once;
    const auto rows = static_cast<int>(std::min(rows_at_once, Nz - first));
    const View<double, 3> own = buffers.slice(omp_get_thread_num());
    const View<double, 2> parts = own.slice(0), product = own.slice(1);
    for (Index j = 0; j < rows; ++j) {
      for (Index n = 0; n < Nr; ++n) {
        parts(2 * j, n) = a.field(m, first + j, n).re;
        parts(2 * j + 1, n) = a.field(m, first + j, n).im;
      }
    }
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2 * rows, Nr, Nr, 1, parts.data(), Nr,
                a.matrix.slice(m).data(), Nr, 0, product.data(), Nr);
    for (Index j = 0; j < rows; ++j) {
      for (Index n = 0; n < Nr; ++n) {
        a.result(m, first + j, n) = {product(2 * j, n), product(2 * j + 1, n)};
      }
    }
  };
  const Index tasks = a.field.extent(0) * groups;
  const SerialBlas serial(std::min<Index>(context.threads, tasks));
  parallel_for(context, tasks, transform_group, 1);
}

}  // namespace kassay::cpu
