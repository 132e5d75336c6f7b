#include "reference/cga.hpp"

#include "catalog/cga_inputs.hpp"

namespace kassay::catalog {
namespace {

Axis multivectors_axis() { return {"B", {0, 1, 2, 100, 700}, {1 << 10, 1 << 14, 1 << 18}}; }

/// A thread that holds whole multivectors needs more registers than a larger block can have.
Tuning small_blocks() { return blocks(256); }

Tolerance each_within(double bound, int item_axes = 1) {
  return within(bound).with_terms(1).per_item(item_axes);
}

template <class Arguments>
void give_lines(Arguments& a, Generator& g) {
  a.a = make_lines(g, g["B"]);
  a.b = make_lines(g, g["B"]);
}

template <class Arguments>
void require_lines(const Arguments& a) {
  expect_lines(a.a, "a");
  expect_lines(a.b, "b");
}

template <class Arguments>
Tolerance paired_line_tolerance(const Arguments& a) {
  double kappa = 4;
  for (Index i = 0; i < a.a.extent(0); ++i) {
    kappa = std::min(kappa, least_kappa_between(a.a, i, a.b.range(i, 1)));
  }
  return line_tolerance(a.a, a.b, kappa).per_item();
}

/// A line has only the blades of grade 3, so no variant need read the others.
constexpr Index line_blades = 10;

/// For a kernel that reads and writes only so many doubles of each item.
Cost cost_of_moving(Index items, Index doubles, double flops) {
  return {.flops_per_item = flops, .items = items, .bytes = 8 * doubles * items};
}

const Registration geometric_product = Entry<GeometricProduct>{
    .name = "cga.geometric_product",
    .upstream = "gmt_func",
    .doc = "Multiplies multivectors of the conformal algebra Cl(4,1).",
    .axes = {multivectors_axis()},
    .require =
        [](const GeometricProduct& a) {
          expect_finite(a.a, "a");
          expect_finite(a.b, "b");
        },
    .reference = reference::geometric_product,
    .variants = on_cuda<cuda::geometric_product_staged>("staged", {blocks(128)}) +
                baseline<cuda::geometric_product, cpu::geometric_product>(small_blocks()),
    .tolerance =
        [](const GeometricProduct& a) {
          return reordered_sum(32).with_terms(largest(a.a) * largest(a.b));
        },
    .case_tolerance = each_within(1e-13),
    .cost =
        [](const GeometricProduct& a) {
          return Cost{.flops_per_item = 2048, .items = a.a.extent(0)};
        },
    .domain = finite(),
};

const Registration unit_rotor = Entry<UnitRotor>{
    .name = "cga.unit_rotor",
    .upstream = "set_as_unit_rotor_device",
    .doc = "Sets each multivector to 1.",
    .axes = {multivectors_axis()},
    .reference = reference::unit_rotor,
    .variants = baseline<cuda::unit_rotor, cpu::unit_rotor>(),
    .tolerance = identical(),
    .case_tolerance = identical(),
    .cost =
        [](const UnitRotor& a) {
          return Cost{.items = a.rotor.extent(0), .bytes = 8 * a.rotor.size()};
        },
};

const Registration project_grade = Entry<ProjectGrade>{
    .name = "cga.project_grade",
    .upstream = "project_val_cuda",
    .doc = "Keeps the part of one grade, and zeroes the rest.",
    .axes = {multivectors_axis(), {"grade", {0, 1, 2, 3, 4, 5}, {2}}},
    .require =
        [](const ProjectGrade& a) { expect(a.grade >= 0 && a.grade <= 5, "grade", "0 to 5"); },
    .reference = reference::project_grade,
    .variants = baseline<cuda::project_grade, cpu::project_grade>(),
    .cost =
        [](const ProjectGrade& a) {
          constexpr std::array blades_of_grade{1, 5, 10, 10, 5, 1};
          return cost_of_moving(a.a.extent(0), blades_of_grade.at(a.grade) + 32, 0);
        },
};

const Registration normalise = Entry<Normalise>{
    .name = "cga.normalise",
    .upstream = "normalise_mv_device",
    .doc = "Divides each multivector by its magnitude. A null one becomes NaN.",
    .axes = {multivectors_axis()},
    .generate = [](Normalise& a, Generator& g) { a.a = make_normalisable(g); },
    .require = [](const Normalise& a) { expect_finite(a.a, "a"); },
    .reference = reference::normalise,
    .variants = on_cuda<cuda::normalise_staged>("staged", {blocks(128)}) +
                baseline<cuda::normalise, cpu::normalise>(small_blocks()),
    .tolerance =
        [](const Normalise& a) {
          std::vector<double> values(a.a.begin(), a.a.end());
          const View<double, 2> result(values.data(), a.a.shape());
          reference::normalise({result});
          return normalising_tolerance(result);
        },
    .case_tolerance = each_within(1e-12),
    .cost = [](const Normalise& a) { return Cost{.flops_per_item = 96, .items = a.a.extent(0)}; },
};

const Registration annihilate_k = Entry<AnnihilateK>{
    .name = "cga.annihilate_k",
    .upstream = "annhilate_k_device",
    .doc = "Multiplies c by the scalar part of k less its grade 4 part, and normalises.",
    .axes = {multivectors_axis()},
    .generate =
        [](AnnihilateK& a, Generator& g) {
          const View<double, 2> k = g.random(-1, 1, g["B"], 32);
          for (Index i = 0; i < g["B"]; ++i) k(i, 0) = g.integer(0, 1) ? 8 : -8;
          a.k = k, a.c = make_normalisable(g);
        },
    .require =
        [](const AnnihilateK& a) {
          expect_finite(a.k, "k");
          expect_finite(a.c, "c");
        },
    .reference = reference::annihilate_k,
    .variants = on_cuda<cuda::annihilate_k_staged>("staged", {blocks(128)}) +
                baseline<cuda::annihilate_k, cpu::annihilate_k>(small_blocks()),
    .tolerance =
        [](const AnnihilateK& a) {
          std::vector<double> values(a.k.size());
          const View<double, 2> result(values.data(), a.k.shape());
          reference::annihilate_k({a.k, a.c, result});
          return normalising_tolerance(result);
        },
    .case_tolerance = each_within(1e-12),
    .cost = [](const AnnihilateK& a) { return cost_of_moving(a.k.extent(0), 6 + 32 + 32, 480); },
};

const Registration rotor_between_lines = Entry<RotorBetweenLines>{
    .name = "cga.rotor_between_lines",
    .upstream = "rotor_between_lines_device",
    .doc = "The screw motion from one line to another. It is NaN if they are anti-parallel.",
    .axes = {multivectors_axis(), lines_axis()},
    .generate = give_lines,
    .require = require_lines,
    .reference = reference::rotor_between_lines,
    .variants = on_cuda<cuda::rotor_between_lines_staged>("staged", {blocks(128)}) +
                baseline<cuda::rotor_between_lines, cpu::rotor_between_lines>(small_blocks()),
    .tolerance = paired_line_tolerance<RotorBetweenLines>,
    .case_tolerance = each_within(1e-10),
    .cost =
        [](const RotorBetweenLines& a) {
          return cost_of_moving(a.a.extent(0), 2 * line_blades + 32, 100);
        },
};

const Registration rotor_cost = Entry<RotorCost>{
    .name = "cga.rotor_cost",
    .upstream = "rotor_cost_device",
    .doc = "How far a rotor is from the identity, in rotation and translation.",
    .axes = {multivectors_axis()},
    .require = [](const RotorCost& a) { expect_finite(a.rotor, "rotor"); },
    .reference = reference::rotor_cost,
    .variants = on_cuda<cuda::rotor_cost_staged>("staged", {blocks(128)}) +
                baseline<cuda::rotor_cost, cpu::rotor_cost>(small_blocks()),
    .tolerance =
        [](const RotorCost& a) {
          return reordered_sum(48).with_terms(4 * std::pow(1 + largest(a.rotor), 2));
        },
    .case_tolerance = each_within(1e-12),
    .cost = Cost{.flops_per_item = 96},
    .domain = finite(),
};

const Registration line_cost = Entry<LineCost>{
    .name = "cga.line_cost",
    .upstream = "cost_line_to_line_device",
    .doc = "The cost of the rotor between two lines.",
    .axes = {multivectors_axis(), lines_axis()},
    .generate = give_lines,
    .require = require_lines,
    .reference = reference::line_cost,
    .variants = on_cuda<cuda::line_cost_closed_form>("closed_form", {blocks()}) +
                on_cpu<cpu::line_cost_closed_form>("closed_form") +
                baseline<cuda::line_cost, cpu::line_cost>(small_blocks()),
    .tolerance = paired_line_tolerance<LineCost>,
    .case_tolerance = each_within(1e-10),
    .cost =
        [](const LineCost& a) { return cost_of_moving(a.cost.size(), 2 * line_blades + 1, 53); },
};

const Registration line_cost_matrix = Entry<LineCostMatrix>{
    .name = "cga.line_cost_matrix",
    .upstream = "line_set_cost_kernel",
    .doc = "The line cost of every pair from two sets.",
    .axes = {{"Nb", {0, 1, 2, 35, 300}, {64, 512, 4096}},
             {"Na", {2, 0, 1, 31, 32, 33, 65}, {512}},
             lines_axis()},
    .generate =
        [](LineCostMatrix& a, Generator& g) {
          a.a = make_lines(g, g["Na"]);
          a.b = make_lines(g, g["Nb"]);
        },
    .require = require_lines,
    .reference = reference::line_cost_matrix,
    .variants = on_cuda<cuda::line_cost_matrix_closed_form>("closed_form", {blocks()}) +
                on_cpu<cpu::line_cost_matrix_closed_form>("closed_form") +
                baseline<cuda::line_cost_matrix, cpu::line_cost_matrix>(small_blocks()),
    .tolerance =
        [](const LineCostMatrix& a) {
          double kappa = 4;
          for (Index i = 0; i < a.a.extent(0); ++i) {
            kappa = std::min(kappa, least_kappa_between(a.a, i, a.b));
          }
          return line_tolerance(a.a, a.b, kappa).per_item(2);
        },
    .case_tolerance = each_within(1e-10, 2),
    .cost =
        [](const LineCostMatrix& a) {
          const Index lines = a.a.extent(0) + a.b.extent(0);
          return Cost{.flops_per_item = 53, .bytes = 8 * (line_blades * lines + a.cost.size())};
        },
};

}  // namespace
}  // namespace kassay::catalog
