#include "kernels/pic/transform/elements.hpp"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

__global__ void rt_to_pm_kernel(RtToPm a) {
  const Index i = thread_index();
  if (i < a.Fr.size()) pic::rt_to_pm(a, i);
}

__global__ void pm_to_rt_kernel(PmToRt a) {
  const Index i = thread_index();
  if (i < a.Fp.size()) pic::pm_to_rt(a, i);
}

}  // namespace

void rt_to_pm(const RtToPm& a, Context& context) {
  launch(rt_to_pm_kernel, a.Fr.size(), context, a);
}

void pm_to_rt(const PmToRt& a, Context& context) {
  launch(pm_to_rt_kernel, a.Fp.size(), context, a);
}

}  // namespace kassay::cuda
