#include "kernels/pic/fields/elements.hpp"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

__global__ void erase_kernel(Erase a) {
  const Index i = thread_index();
  if (i < a.field.size()) pic::erase(a, pic::node_at(a.field.shape(), i));
}

__global__ void divide_by_volume_kernel(DivideByVolume a) {
  const Index i = thread_index();
  if (i < a.field.size()) pic::divide_by_volume(a, pic::node_at(a.field.shape(), i));
}

__global__ void filter_kernel(Filter a) {
  const Index i = thread_index();
  if (i < a.field.size()) pic::filter(a, pic::node_at(a.field.shape(), i));
}

__global__ void push_rho_kernel(PushRho a) {
  const Index i = thread_index();
  if (i < a.rho_prev.size()) pic::push_rho(a, pic::node_at(a.rho_prev.shape(), i));
}

template <class Correct>
__global__ void correct_currents_kernel(Correct a) {
  const Index i = thread_index();
  if (i < a.Jp.size()) pic::correct_currents(a, pic::node_at(a.Jp.shape(), i));
}

template <class Push>
__global__ void push_eb_kernel(Push a) {
  const Index i = thread_index();
  if (i < a.Ep.size()) pic::push_eb(a, pic::node_at(a.Ep.shape(), i));
}

template <class Push>
__global__ void push_pml_kernel(Push a) {
  const Index i = thread_index();
  if (i < a.Ez.size()) pic::push_pml(a, pic::node_at(a.Ez.shape(), i));
}

}  // namespace

void erase(const Erase& a, Context& context) { launch(erase_kernel, a.field.size(), context, a); }

void divide_by_volume(const DivideByVolume& a, Context& context) {
  launch(divide_by_volume_kernel, a.field.size(), context, a);
}

void filter(const Filter& a, Context& context) {
  launch(filter_kernel, a.field.size(), context, a);
}

void push_rho(const PushRho& a, Context& context) {
  launch(push_rho_kernel, a.rho_prev.size(), context, a);
}

void correct_currents(const CorrectCurrents& a, Context& context) {
  launch(correct_currents_kernel<CorrectCurrents>, a.Jp.size(), context, a);
}

void correct_currents_comoving(const CorrectCurrentsComoving& a, Context& context) {
  launch(correct_currents_kernel<CorrectCurrentsComoving>, a.Jp.size(), context, a);
}

void push_eb(const PushEb& a, Context& context) {
  launch(push_eb_kernel<PushEb>, a.Ep.size(), context, a);
}

void push_eb_comoving(const PushEbComoving& a, Context& context) {
  launch(push_eb_kernel<PushEbComoving>, a.Ep.size(), context, a);
}

void push_pml(const PushPml& a, Context& context) {
  launch(push_pml_kernel<PushPml>, a.Ez.size(), context, a);
}

void push_pml_comoving(const PushPmlComoving& a, Context& context) {
  launch(push_pml_kernel<PushPmlComoving>, a.Ez.size(), context, a);
}

}  // namespace kassay::cuda
