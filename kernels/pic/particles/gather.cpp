#include "kernels/pic/particles/gather.hpp"

#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {

void gather(const Gather& a, Context& context) {
  const auto element = a.shape == cubic_shape ? pic::gather<4> : pic::gather<2>;
  parallel_for(context, a.x.size(), [&](Index i) { element(a, i); }, 256);
}

}  // namespace kassay::cpu
