#include <algorithm>
#include <limits>

#include "catalog/pic_inputs.hpp"
#include "reference/fused.hpp"

namespace kassay::catalog {
namespace {

using namespace unit_sizes;

/// 300 rows are more than one task of the cpu Hankel transform.
const Axis rows{"Nz", {0, 1, 4, 13, 70, 300}, {256, 1024, 4096}};
const Axis columns{"Nr", {1, 2, 7, 10, 15, 17}, {64, 256}};

/// The size of each of the ten fields, given that of E.
std::vector<double> field_sizes(double E) {
  return {E, E, E, E * B, E * B, E * B, E, E, E * B, E * B};
}

/// A stack with noise of the given size in each component.
View<Complex, 4> noise_stack(Generator& g, Index components, const std::vector<double>& sizes) {
  const View<Complex, 4> stack = g.random<Complex>(-1, 1, components, g["Nm"], g["Nr"], g["Nz"]);
  for (Index c = 0; c < components; ++c) {
    for (Complex& value : stack.slice(c)) value = {sizes[c] * value.re, sizes[c] * value.im};
  }
  return stack;
}

Tolerance hankel_tolerance(const FusedHankel& a) {
  return reordered_sum(a.field.extent(1)).with_terms(largest(a.field) * largest(a.matrix));
}

const Registration fused_hankel_entry = Entry<FusedHankel>{
    .name = "fused.hankel",
    .doc = "The Hankel transform of a stack of planes, as real matrix products with no copies.",
    .axes = {rows, {"K", {1, 2, 9}, {12}}, columns, {"zeros", {"none", "runs"}, {"none"}}},
    .generate =
        [](FusedHankel& a, Generator& g) {
          const View<Complex, 3> field = g.random<Complex>(-1, 1, g["K"], g["Nr"], g["Nz"]);
          for (Index i = 0; i < field.size() && g.text("zeros") == "runs"; ++i) {
            // Whole columns are zero, but for a rare element.
            if (i % g["Nz"] % 40 < 30 && g.integer(0, 200) > 0) field[i] = {};
          }
          a.field = field;
        },
    .reference = reference::fused_hankel,
    .variants =
        on_cuda<cuda::fused_hankel>("real_gemm") + on_cpu<cpu::fused_hankel>("register_tile"),
    .tolerance = hankel_tolerance,
    .case_tolerance = hankel_tolerance,
    .cost = [](const FusedHankel& a) { return Cost{.flops_per_item = 4.0 * a.field.extent(1)}; },
    .domain = finite(),
};

/// The complex tables that are real in the standard scheme.
template <class Visit>
void for_each_real_table(const SolveFields& a, const Visit& visit) {
  visit(a.j_coef), visit(a.rho_prev_coef), visit(a.rho_next_coef), visit(a.T_rho),
      visit(a.j_corr_coef);
}

void generate_solve(SolveFields& a, Generator& g) {
  const auto table = [&]<class T>(double size, T) {
    return g.random<T>(-size, size, g["Nm"], g["Nr"], g["Nz"]);
  };
  give_wavenumbers(a, g);
  a.fields = noise_stack(g, g["Nc"], field_sizes(1));
  a.sources = noise_stack(g, 4, {J, J, J, rho});
  a.rho_prev = table(rho, Complex());
  a.S_w = table(dt, double());
  a.j_coef = table(si::mu0, Complex());
  a.rho_prev_coef = table(1 / rho, Complex());
  a.rho_next_coef = table(1 / rho, Complex());
  a.T_rho = g.random<Complex>(-dt, dt, g["Nz"]);
  a.j_corr_coef = g.random<Complex>(-1 / dt, 1 / dt, g["Nz"]);
  a.V = -0.8 * si::c;
  const View<Complex> shift = g.zeros<Complex>(g["Nz"]);
  for (Complex& factor : shift) {
    const double phase = g.uniform(-3, 3);
    factor = {std::cos(phase), std::sin(phase)};
  }
  a.shift = shift;
  if (g.text("scheme") == "comoving") return;
  const View<Complex> ones = g.zeros<Complex>(g["Nz"]);
  std::ranges::fill(ones, Complex{1, 0});
  a.V = 0, a.T_eb = ones, a.T_cc = ones;
  for_each_real_table(a, [](const auto& values) {
    for (const Complex& value : values) const_cast<Complex&>(value).im = 0;
  });
}

void require_solve(const SolveFields& a) {
  expect(a.fields.extent(0) == 6 || a.fields.extent(0) == 10, "fields", "6 or 10 components");
  if (a.V != 0) return;
  const auto is_one = [](Complex value) { return value.re == 1 && value.im == 0; };
  expect(std::ranges::all_of(a.T_eb, is_one) && std::ranges::all_of(a.T_cc, is_one), "T_eb or T_cc",
         "ones, since V is 0");
  for_each_real_table(a, [](const auto& values) {
    expect(std::ranges::all_of(values, [](Complex value) { return value.im == 0; }), "a table",
           "real values, since V is 0");
  });
}

double least_wavenumber(const SolveFields& a) {
  double least = std::numeric_limits<double>::max();
  const auto take = [&](double k) { least = k == 0 ? least : std::min(least, std::abs(k)); };
  std::ranges::for_each(a.kz, take);
  std::ranges::for_each(a.kr, take);
  return least;
}

/// The roundings of the filter, the correction, the push and the shift, between two FFTs.
Tolerance solve_tolerance(const SolveFields& a) {
  // A spectral value of noise is about the root of Nz times a real one.
  const auto Nz = static_cast<double>(a.kz.size());
  const double gain = std::sqrt(Nz),
               charge = largest(a.rho_prev) / gain + largest(a.sources.slice(3));
  const double correction = a.correct ? largest(a.j_corr_coef) * charge / least_wavenumber(a) : 0;
  const double current = largest(a.sources.range(0, 3)) + correction;
  const double E = largest(a.fields.range(0, 3)) + si::c * largest(a.fields.range(3, 3)) +
                   largest(a.S_w) * current / si::epsilon0;
  const double J_out = a.push ? gain * current : current;
  return reordered_sum(2 * Nz, 4 + 32 + 64 + 8 + 8 * std::abs(1.0 * a.n_move))
      .with_component_terms("fields", field_sizes(E))
      .with_component_terms("sources", {J_out, J_out, J_out, gain * charge})
      .with_terms(gain * charge, {"rho_prev"});
}

const Registration solve_fields = Entry<SolveFields>{
    .name = "fused.solve_fields",
    .doc =
        "Transforms along z, filters, corrects the current, advances the fields and moves the "
        "window.",
    .axes = {rows,
             modes_axis(),
             columns,
             {"Nc", {10, 6}, {6}},
             {"scheme", {"comoving", "standard"}, {"standard", "comoving"}},
             {"correct", {1, 0}, {1}},
             {"push", {1, 0}, {1}},
             {"n_move", {1, 0, -1, 2, -7}, {1}}},
    .generate = generate_solve,
    .require = require_solve,
    .reference = reference::solve_fields,
    .variants = on_cuda<cuda::solve_fields>("one_pass", {blocks(512)}) +
                on_cpu<cpu::solve_fields>("one_pass"),
    .tolerance = solve_tolerance,
    .case_tolerance = solve_tolerance,
    .cost =
        [](const SolveFields& a) {
          const Index items = a.rho_prev.size(), Nc = a.fields.extent(0);
          const Index values = a.push ? 2 * Nc + 10 + (a.correct ? 4 : 0) : a.correct ? 10 : 0;
          const double ffts =
              (a.push ? 2 * Nc : 0) + (a.correct ? 7 : 3) - (a.correct && a.push ? 3 : 0);
          return Cost{.flops_per_item = ffts * 5 * std::log2(a.kz.size()) + (a.correct ? 60 : 0) +
                                        (a.push ? 300.0 + 8 * Nc : 0),
                      .items = items,
                      .bytes = 16 * values * items};
        },
    .domain = finite(),
};

/// The reference turns (p, m) into (r, t) and back, which mixes the two and the split field.
Tolerance damping_tolerance(const FusedDampPml& a) {
  const double E = largest(a.fields.range(0, 2), a.fields.range(6, 2));
  const double B = largest(a.fields.range(3, 2), a.fields.range(8, 2));
  return roundings(12).with_component_terms("fields", {E, E, 0, B, B, 0, E, E, B, B});
}

const Registration fused_damp_pml_entry = Entry<FusedDampPml>{
    .name = "fused.damp_pml",
    .doc = "Damps the fields in the radial PML, in the fused layout.",
    .axes = {rows, modes_axis(), columns, {"depth", {1, 0, 3, 100}, {32}}},
    .generate =
        [](FusedDampPml& a, Generator& g) {
          a.profile = g.random(0, 1, std::min(g["depth"], g["Nr"]));
          a.fields = noise_stack(g, 10, field_sizes(1));
        },
    .require =
        [](const FusedDampPml& a) {
          expect(a.profile.size() <= a.fields.extent(2), "profile", "at most Nr values");
        },
    .reference = reference::fused_damp_pml,
    .variants = baseline<cuda::fused_damp_pml, cpu::fused_damp_pml>(),
    .tolerance = damping_tolerance,
    .case_tolerance = damping_tolerance,
    .cost =
        [](const FusedDampPml& a) {
          const Index items = a.fields.extent(1) * a.profile.size() * a.fields.extent(3);
          return Cost{.flops_per_item = 32, .items = items, .bytes = 10 * 32 * items};
        },
};

}  // namespace
}  // namespace kassay::catalog
