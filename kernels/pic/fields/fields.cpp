#include "kernels/pic/fields/elements.hpp"
#include "kernels/pic/for_each_node.hpp"
#include "kernels/runtime/streaming.hpp"

namespace kassay::cpu {
namespace {

template <class Push>
void push_fields(const Push& a, Context& context) {
  if (a.use_true_rho) return for_each_node<pic::push_eb_with<true, Push>>(a, a.Ep.shape(), context);
  for_each_node<pic::push_eb_with<false, Push>>(a, a.Ep.shape(), context);
}

}  // namespace

void erase(const Erase& a, Context& context) {
  parallel_zero(context, a.field.data(), a.field.size());
}

void divide_by_volume(const DivideByVolume& a, Context& context) {
  for_each_node<pic::divide_by_volume>(a, a.field.shape(), context);
}

void filter(const Filter& a, Context& context) {
  for_each_node<pic::filter>(a, a.field.shape(), context);
}

void push_rho(const PushRho& a, Context& context) {
  for_each_node<pic::push_rho>(a, a.rho_prev.shape(), context);
}

void correct_currents(const CorrectCurrents& a, Context& context) {
  for_each_node<pic::correct_currents<CorrectCurrents>>(a, a.Jp.shape(), context);
}

void correct_currents_comoving(const CorrectCurrentsComoving& a, Context& context) {
  for_each_node<pic::correct_currents<CorrectCurrentsComoving>>(a, a.Jp.shape(), context);
}

void push_eb(const PushEb& a, Context& context) { push_fields(a, context); }

void push_eb_comoving(const PushEbComoving& a, Context& context) { push_fields(a, context); }

void push_pml(const PushPml& a, Context& context) {
  for_each_node<pic::push_pml<PushPml>>(a, a.Ez.shape(), context);
}

void push_pml_comoving(const PushPmlComoving& a, Context& context) {
  for_each_node<pic::push_pml<PushPmlComoving>>(a, a.Ez.shape(), context);
}

}  // namespace kassay::cpu
