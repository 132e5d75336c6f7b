#include "kernels/pic/boundary/elements.hpp"
#include "kernels/pic/for_each_node.hpp"

namespace kassay::cpu {

void wrap_particles(const WrapParticles& a, Context& context) {
  parallel_for(context, a.z.size(), [a](Index i) { pic::wrap_particle(a, i); });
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
