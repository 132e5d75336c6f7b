#include "kernels/pic/transform/elements.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {

void rt_to_pm(const RtToPm& a, Context& context) {
  for_each_element<pic::rt_to_pm>(a, a.Fr.size(), context);
}

void pm_to_rt(const PmToRt& a, Context& context) {
  for_each_element<pic::pm_to_rt>(a, a.Fp.size(), context);
}

}  // namespace kassay::cpu
