#include "kassay/array.hpp"
#include "kernels/pic/diag/elements.hpp"
#include "kernels/pic/for_each_node.hpp"

namespace kassay::cpu {

void extract_particles(const ExtractParticles& a, Context& context) {
  parallel_for(context, a.n, [a](Index i) { pic::extract_particle(a, i); });
}

void extract_slice(const ExtractSlice& a, Context& context) {
  for_each_node<pic::extract_slice>(a, pic::sliced(a), context);
}

void extract_array(const ExtractArray& a, Context& context) {
  copy_range({a.n, a.start, 0, a.array, a.selected}, context);
}

}  // namespace kassay::cpu
