#include "kernels/pic/exchange/elements.hpp"
#include "kernels/pic/exchange/particle_ranges.hpp"
#include "kernels/pic/for_each_node.hpp"

namespace kassay::cpu {

void pack(const Pack& a, Context& context) {
  for_each_node<pic::pack>(a, pic::planes(a.left).shape(), context);
}

void replace_guards(const ReplaceGuards& a, Context& context) {
  for_each_node<pic::replace_guards>(a, pic::planes(a.left).shape(), context);
}

void add_guards(const AddGuards& a, Context& context) {
  for_each_node<pic::add_guards>(a, pic::planes(a.left).shape(), context);
}

void route_particles(const RouteParticles& a, Context& context) {
  for_each_element<pic::route_particle>(a, a.z.size(), context);
}

void split_particles(const SplitParticles& a, Context& context) {
  pic::split_particles(a, copy_range, context);
}

void merge_particles(const MergeParticles& a, Context& context) {
  pic::merge_particles(a, copy_range, context);
}

}  // namespace kassay::cpu
