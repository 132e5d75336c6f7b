#include "kassay/array.hpp"
#include "kernels/pic/diag/elements.hpp"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

__global__ void extract_particles_kernel(ExtractParticles a) {
  const Index i = thread_index();
  if (i < a.n) pic::extract_particle(a, i);
}

__global__ void extract_slice_kernel(ExtractSlice a) {
  const Index i = thread_index();
  if (i < pic::count(pic::sliced(a))) pic::extract_slice(a, pic::node_at(pic::sliced(a), i));
}

}  // namespace

void extract_particles(const ExtractParticles& a, Context& context) {
  launch(extract_particles_kernel, a.n, context, a);
}

void extract_slice(const ExtractSlice& a, Context& context) {
  launch(extract_slice_kernel, pic::count(pic::sliced(a)), context, a);
}

void extract_array(const ExtractArray& a, Context& context) {
  copy_range({a.n, a.start, 0, a.array, a.selected}, context);
}

}  // namespace kassay::cuda
