#include "kernels/pic/particles/motion.hpp"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

__global__ void push_position_kernel(PushPosition a) {
  const Index i = thread_index();
  if (i < a.x.size()) pic::push_position(a, i);
}

__global__ void push_momentum_kernel(PushMomentum a) {
  const Index i = thread_index();
  if (i < a.ux.size()) pic::push_momentum(a, i);
}

}  // namespace

void push_position(const PushPosition& a, Context& context) {
  launch(push_position_kernel, a.x.size(), context, a);
}

void push_momentum(const PushMomentum& a, Context& context) {
  launch(push_momentum_kernel, a.ux.size(), context, a);
}

}  // namespace kassay::cuda
