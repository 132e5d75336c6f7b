// flat: a thread for each number of the output, so that a warp's accesses are neighbours.
#include "kernels/bloch/matrices.hpp"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

__global__ void copy_matrices_flat_kernel(CopyMatrices a) {
  const Index i = thread_index();
  if (i < a.dst.size()) a.dst[i] = a.src[i];
}

__global__ void scale_vectors_flat_kernel(ScaleVectors a) {
  const Index i = thread_index();
  if (i < a.v.size()) a.v[i] *= a.s[i / 3];
}

__global__ void multiply_matrices_flat_kernel(MultiplyMatrices a) {
  const Index i = thread_index();
  if (i < a.product.size())
    a.product[i] = bloch::row_times(&a.a[i - i % 3], &a.b(i / 9, 0, i % 3), 3);
}

__global__ void apply_matrices_flat_kernel(ApplyMatrices a) {
  const Index i = thread_index();
  if (i < a.result.size()) a.result[i] = bloch::row_times(&a.a[3 * i], &a.v(i / 3, 0));
}

}  // namespace

void copy_matrices_flat(const CopyMatrices& a, Context& context) {
  launch(copy_matrices_flat_kernel, a.dst.size(), context, a);
}

void scale_vectors_flat(const ScaleVectors& a, Context& context) {
  launch(scale_vectors_flat_kernel, a.v.size(), context, a);
}

void multiply_matrices_flat(const MultiplyMatrices& a, Context& context) {
  launch(multiply_matrices_flat_kernel, a.product.size(), context, a);
}

void apply_matrices_flat(const ApplyMatrices& a, Context& context) {
  launch(apply_matrices_flat_kernel, a.result.size(), context, a);
}

}  // namespace kassay::cuda
