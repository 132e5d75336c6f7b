#include "kassay/array.hpp"
#include "kernels/pic/diag/elements.hpp"
#include "kernels/pic/for_each_node.hpp"
#include "kernels/runtime/streaming.hpp"

namespace kassay::cpu {

void extract_particles(const ExtractParticles& a, Context& context) {
  const View<const double> attributes[] = {a.x, a.y, a.z, a.ux, a.uy, a.uz, a.w, a.inv_gamma};
  for (Index row = 0; const View<const double> values : attributes)
    parallel_copy(context, values.data() + a.start, a.n, a.selected.slice(row++).data());
}

void extract_slice(const ExtractSlice& a, Context& context) {
  for_each_node<pic::extract_slice>(a, pic::sliced(a), context);
}

void extract_array(const ExtractArray& a, Context& context) {
  copy_range({a.n, a.start, 0, a.array, a.selected}, context);
}

}  // namespace kassay::cpu
