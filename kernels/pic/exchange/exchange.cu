#include "kernels/pic/exchange/elements.hpp"
#include "kernels/pic/exchange/particle_ranges.hpp"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

__global__ void pack_kernel(Pack a) {
  const Index i = thread_index();
  if (i < pic::planes(a.left).size()) pic::pack(a, pic::node_at(pic::planes(a.left).shape(), i));
}

__global__ void replace_guards_kernel(ReplaceGuards a) {
  const Index i = thread_index();
  if (i < pic::planes(a.left).size())
    pic::replace_guards(a, pic::node_at(pic::planes(a.left).shape(), i));
}

__global__ void add_guards_kernel(AddGuards a) {
  const Index i = thread_index();
  if (i < pic::planes(a.left).size())
    pic::add_guards(a, pic::node_at(pic::planes(a.left).shape(), i));
}

__global__ void route_particles_kernel(RouteParticles a) {
  const Index i = thread_index();
  if (i < a.z.size()) pic::route_particle(a, i);
}

}  // namespace

void pack(const Pack& a, Context& context) {
  launch(pack_kernel, pic::planes(a.left).size(), context, a);
}

void replace_guards(const ReplaceGuards& a, Context& context) {
  launch(replace_guards_kernel, pic::planes(a.left).size(), context, a);
}

void add_guards(const AddGuards& a, Context& context) {
  launch(add_guards_kernel, pic::planes(a.left).size(), context, a);
}

void route_particles(const RouteParticles& a, Context& context) {
  launch(route_particles_kernel, a.z.size(), context, a);
}

void split_particles(const SplitParticles& a, Context& context) {
  pic::split_particles(a, copy_range, context);
}

void merge_particles(const MergeParticles& a, Context& context) {
  pic::merge_particles(a, copy_range, context);
}

}  // namespace kassay::cuda
