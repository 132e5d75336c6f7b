// The matrix is real, so the real and imaginary parts become separate rows of one real product.
#include "kassay/pic/transform.hpp"
#include "kernels/pic/node.hpp"
#include "kernels/runtime/blas.cuh"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/scratch.cuh"

namespace kassay::cuda {
namespace {

__global__ void split_parts_kernel(FieldIn field, View<double, 3> parts) {
  const Index i = thread_index();
  if (i >= field.size()) return;
  const pic::Node at = pic::node_at(field.shape(), i);
  parts(at.m, 2 * at.j, at.n) = field[i].re;
  parts(at.m, 2 * at.j + 1, at.n) = field[i].im;
}

__global__ void join_parts_kernel(View<const double, 3> parts, FieldOut field) {
  const Index i = thread_index();
  if (i >= field.size()) return;
  const pic::Node at = pic::node_at(field.shape(), i);
  field[i] = {parts(at.m, 2 * at.j, at.n), parts(at.m, 2 * at.j + 1, at.n)};
}

}  // namespace

void hankel(const Hankel& a, Context& context) {
  const Index size = a.field.size();
  const pic::Extents shape{a.field.extent(0), 2 * a.field.extent(1), a.field.extent(2)};
  const View<double, 3> parts(scratch<double>(context, 2 * size, 0).data(), shape);
  const View<double, 3> product(scratch<double>(context, 2 * size, 1).data(), shape);
  launch(split_parts_kernel, size, context, a.field, parts);
  multiply_batches(parts, CUBLAS_OP_N, a.matrix, product, context);
  launch(join_parts_kernel, size, context, product, a.result);
}

}  // namespace kassay::cuda
