// baseline: a thread an item, with multivectors in its registers. The two kernels that only move
// numbers have a thread an element.
#include "kernels/cga/items.hpp"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

template <auto Item, class Arguments>
__global__ void item_kernel(Arguments a, Index count) {
  const Index i = thread_index();
  if (i < count) Item(a, i);
}

template <auto Item, class Arguments>
void launch_items(const Arguments& a, Index count, Context& context) {
  launch(item_kernel<Item, Arguments>, thread_per(count, context, 128), context, a, count);
}

__global__ void unit_rotor_kernel(UnitRotor a) {
  const Index i = thread_index();
  if (i < a.rotor.size()) a.rotor[i] = cga::unit_coefficient(i % cga::blade_count);
}

__global__ void project_grade_kernel(ProjectGrade a, cga::GradeRange kept) {
  const Index i = thread_index();
  if (i < a.a.size()) a.projected[i] = kept.contains(i % cga::blade_count) ? a.a[i] : 0;
}

}  // namespace

void geometric_product(const GeometricProduct& a, Context& context) {
  launch_items<cga::geometric_product>(a, a.a.extent(0), context);
}

void unit_rotor(const UnitRotor& a, Context& context) {
  launch(unit_rotor_kernel, a.rotor.size(), context, a);
}

void project_grade(const ProjectGrade& a, Context& context) {
  launch(project_grade_kernel, a.a.size(), context, a, cga::GradeRange(a.grade));
}

void normalise(const Normalise& a, Context& context) {
  launch_items<cga::normalise>(a, a.a.extent(0), context);
}

void annihilate_k(const AnnihilateK& a, Context& context) {
  launch_items<cga::annihilate_k>(a, a.k.extent(0), context);
}

void rotor_between_lines(const RotorBetweenLines& a, Context& context) {
  launch_items<cga::rotor_between_lines>(a, a.a.extent(0), context);
}

void rotor_cost(const RotorCost& a, Context& context) {
  launch_items<cga::rotor_cost>(a, a.cost.size(), context);
}

void line_cost(const LineCost& a, Context& context) {
  launch_items<cga::line_cost>(a, a.cost.size(), context);
}

void line_cost_matrix(const LineCostMatrix& a, Context& context) {
  launch_items<cga::line_cost_of_pair>(a, a.cost.size(), context);
}

}  // namespace kassay::cuda
