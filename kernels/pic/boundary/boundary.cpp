#include "kernels/pic/boundary/elements.hpp"
#include "kernels/pic/for_each_node.hpp"

namespace kassay::cpu {

void wrap_particles(const WrapParticles& a, Context& context) {
  // Few are outside, and counting them is a loop that the compiler vectorises.
  parallel_chunks(context, a.z.size(), 128, [&](Index first, Index count) {
    for (Index i = 0; i < count; i += 8) __builtin_prefetch(&a.z[first] + i + 512);
    double outside = 0;
#pragma omp simd reduction(+ : outside)
    for (Index i = first; i < first + count; ++i)
      outside += (a.z[i] < a.zmin ? 1.0 : 0.0) + (a.z[i] >= a.zmax ? 1.0 : 0.0);
    if (outside == 0) return;
    for (Index i = first; i < first + count; ++i) pic::wrap_particle(a, i);
  });
}

void shift_spectral(const ShiftSpectral& a, Context& context) {
  for_each_node<pic::shift_spectral>(a, a.field.shape(), context);
}

void damp_z(const DampZ& a, Context& context) {
  for_each_node<pic::damp_z>(a, pic::damped(a), context);
}

void damp_pml(const DampPml& a, Context& context) {
  for_each_node<pic::damp_pml>(a, pic::damped(a), context);
}

}  // namespace kassay::cpu
