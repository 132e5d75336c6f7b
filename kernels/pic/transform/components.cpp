#include "kernels/pic/transform/elements.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {

void rt_to_pm(const RtToPm& a, Context& context) {
  parallel_for(context, a.Fr.size(), [a](Index i) { pic::rt_to_pm(a, i); });
}

void pm_to_rt(const PmToRt& a, Context& context) {
  parallel_for(context, a.Fp.size(), [a](Index i) { pic::pm_to_rt(a, i); });
}

}  // namespace kassay::cpu
