#include "kassay/array.hpp"
#include "kernels/pic/exchange/elements.hpp"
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
  parallel_for(context, a.z.size(), [a](Index i) { pic::route_particle(a, i); });
}

void split_particles(const SplitParticles& a, Context& context) {
  copy_range({a.left.size(), 0, 0, a.array, a.left}, context);
  copy_range({a.stay.size(), a.i_min, 0, a.array, a.stay}, context);
  copy_range({a.right.size(), a.i_max, 0, a.array, a.right}, context);
}

void merge_particles(const MergeParticles& a, Context& context) {
  copy_range({a.left.size(), 0, 0, a.left, a.result}, context);
  copy_range({a.stay.size(), 0, a.left.size(), a.stay, a.result}, context);
  copy_range({a.right.size(), 0, a.left.size() + a.stay.size(), a.right, a.result}, context);
}

}  // namespace kassay::cpu
