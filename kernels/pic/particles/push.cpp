#include "kernels/pic/particles/motion.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {

void push_position(const PushPosition& a, Context& context) {
  parallel_for(context, a.x.size(), [a](Index i) { pic::push_position(a, i); });
}

void push_momentum(const PushMomentum& a, Context& context) {
  parallel_for(context, a.ux.size(), [a](Index i) { pic::push_momentum(a, i); });
}

}  // namespace kassay::cpu
