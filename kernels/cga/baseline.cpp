// baseline: an item at a time, with multivectors.
#include "kernels/cga/items.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {
namespace {

template <auto Item, class Arguments>
void for_each_item(const Arguments& a, Index count, const Context& context) {
  parallel_for(context, count, [&](Index i) { Item(a, i); }, 256);
}

}  // namespace

void geometric_product(const GeometricProduct& a, Context& context) {
  for_each_item<cga::geometric_product>(a, a.a.extent(0), context);
}

void unit_rotor(const UnitRotor& a, Context& context) {
  parallel_for(context, a.rotor.extent(0), [a](Index i) {
    for (Index k = 0; k < cga::blade_count; ++k) a.rotor(i, k) = cga::unit_coefficient(k);
  });
}

void project_grade(const ProjectGrade& a, Context& context) {
  const cga::GradeRange kept(a.grade);
  parallel_for(context, a.a.extent(0), [a, kept](Index i) {
    std::fill_n(&a.projected(i, 0), cga::blade_count, 0);
    for (Index k = kept.begin; k < kept.end; ++k) a.projected(i, k) = a.a(i, k);
  });
}

void normalise(const Normalise& a, Context& context) {
  for_each_item<cga::normalise>(a, a.a.extent(0), context);
}

void annihilate_k(const AnnihilateK& a, Context& context) {
  for_each_item<cga::annihilate_k>(a, a.k.extent(0), context);
}

void rotor_between_lines(const RotorBetweenLines& a, Context& context) {
  for_each_item<cga::rotor_between_lines>(a, a.a.extent(0), context);
}

void rotor_cost(const RotorCost& a, Context& context) {
  for_each_item<cga::rotor_cost>(a, a.cost.size(), context);
}

void line_cost(const LineCost& a, Context& context) {
  for_each_item<cga::line_cost>(a, a.cost.size(), context);
}

void line_cost_matrix(const LineCostMatrix& a, Context& context) {
  for_each_item<cga::line_cost_of_pair>(a, a.cost.size(), context);
}

}  // namespace kassay::cpu
