#include "kernels/pic/particles/motion.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {

void push_position(const PushPosition& a, Context& context) {
  for_each_element<pic::push_position>(a, a.x.size(), context);
}

void push_momentum(const PushMomentum& a, Context& context) {
  for_each_element<pic::push_momentum>(a, a.ux.size(), context);
}

}  // namespace kassay::cpu
