#include "kernels/pic/antenna/elements.hpp"
#include "kernels/pic/for_each_node.hpp"

namespace kassay::cpu {

void add_charge(const AddCharge& a, Context& context) {
  for_each_node<pic::add_charge>(a, a.rho_buffer.shape(), context);
}

void add_current(const AddCurrent& a, Context& context) {
  for_each_node<pic::add_current>(a, a.Jr_buffer.shape(), context);
}

}  // namespace kassay::cpu
