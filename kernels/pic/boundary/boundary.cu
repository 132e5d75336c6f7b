#include "kernels/pic/boundary/elements.hpp"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

__global__ void wrap_particles_kernel(WrapParticles a) {
  const Index i = thread_index();
  if (i < a.z.size()) pic::wrap_particle(a, i);
}

__global__ void shift_spectral_kernel(ShiftSpectral a) {
  const Index i = thread_index();
  if (i < a.field.size()) pic::shift_spectral(a, pic::node_at(a.field.shape(), i));
}

__global__ void damp_z_kernel(DampZ a) {
  const Index i = thread_index();
  if (i < pic::count(pic::damped(a))) pic::damp_z(a, pic::node_at(pic::damped(a), i));
}

__global__ void damp_pml_kernel(DampPml a) {
  const Index i = thread_index();
  if (i < pic::count(pic::damped(a))) pic::damp_pml(a, pic::node_at(pic::damped(a), i));
}

}  // namespace

void wrap_particles(const WrapParticles& a, Context& context) {
  launch(wrap_particles_kernel, a.z.size(), context, a);
}

void shift_spectral(const ShiftSpectral& a, Context& context) {
  launch(shift_spectral_kernel, a.field.size(), context, a);
}

void damp_z(const DampZ& a, Context& context) {
  launch(damp_z_kernel, pic::count(pic::damped(a)), context, a);
}

void damp_pml(const DampPml& a, Context& context) {
  launch(damp_pml_kernel, pic::count(pic::damped(a)), context, a);
}

}  // namespace kassay::cuda
