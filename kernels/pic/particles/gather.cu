#include "kernels/pic/particles/gather.hpp"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

template <int Width>
__global__ void gather_kernel(Gather a) {
  const Index i = thread_index();
  if (i < a.x.size()) pic::gather<Width>(a, i);
}

}  // namespace

void gather(const Gather& a, Context& context) {
  launch(a.shape == cubic_shape ? gather_kernel<4> : gather_kernel<2>, a.x.size(), context, a);
}

}  // namespace kassay::cuda
