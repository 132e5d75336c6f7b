#include "kernels/pic/fused/elements.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {
using namespace pic::fused;

void fused_damp_pml(const FusedDampPml& a, Context& context) {
  const auto damp_line = [a](Index line) {
    for (Index j = 0; j < a.fields.extent(3); ++j) pic::fused::damp_pml(a, line, j);
  };
  parallel_for(context, damped_lines(a), damp_line, 1);
}

}  // namespace kassay::cpu
