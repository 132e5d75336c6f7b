#include "kassay/array.hpp"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

__global__ void copy_range_kernel(CopyRange a) {
  const Index i = thread_index();
  if (i < a.n) a.target[a.target_start + i] = a.source[a.source_start + i];
}

}  // namespace

void copy(const Copy& a, Context& context) { copy_range({a.n, 0, 0, a.source, a.target}, context); }

void copy_range(const CopyRange& a, Context& context) {
  launch(copy_range_kernel, a.n, context, a);
}

}  // namespace kassay::cuda
