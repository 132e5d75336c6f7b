#include "kernels/pic/antenna/elements.hpp"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

__global__ void add_charge_kernel(AddCharge a) {
  const Index i = thread_index();
  if (i < a.rho_buffer.size()) pic::add_charge(a, pic::node_at(a.rho_buffer.shape(), i));
}

__global__ void add_current_kernel(AddCurrent a) {
  const Index i = thread_index();
  if (i < a.Jr_buffer.size()) pic::add_current(a, pic::node_at(a.Jr_buffer.shape(), i));
}

}  // namespace

void add_charge(const AddCharge& a, Context& context) {
  launch(add_charge_kernel, a.rho_buffer.size(), context, a);
}

void add_current(const AddCurrent& a, Context& context) {
  launch(add_current_kernel, a.Jr_buffer.size(), context, a);
}

}  // namespace kassay::cuda
