#include "reference/bloch.hpp"

#include <algorithm>
#include <numbers>

#include "kassay/entry.hpp"
#include "kernels/bloch/spin.hpp"

namespace kassay::catalog {
namespace {

Axis batch_axis() { return {"B", {0, 1, 2, 100, 1000}, {1 << 12, 1 << 15, 1 << 21}}; }

const Registration copy_matrices = Entry<CopyMatrices>{
    .name = "mat3.copy",
    .upstream = "matcopy_cuda",
    .doc = "Copies a batch of 3 by 3 matrices.",
    .axes = {batch_axis()},
    .reference = reference::copy_matrices,
    .variants = on_cuda<cuda::copy_matrices_flat>("flat", {blocks()}) +
                baseline<cuda::copy_matrices, cpu::copy_matrices>(),
    .tolerance = identical(),
    .case_tolerance = identical(),
    .cost =
        [](const CopyMatrices& a) {
          return Cost{.items = a.src.extent(0), .bytes = 16 * a.src.size()};
        },
};

const Registration scale_vectors = Entry<ScaleVectors>{
    .name = "vec3.scale",
    .upstream = "vmuls_cuda",
    .doc = "Multiplies each 3-vector by its own factor.",
    .axes = {batch_axis()},
    .require =
        [](const ScaleVectors& a) {
          expect_finite(a.s, "s");
          expect_finite(a.v, "v");
        },
    .reference = reference::scale_vectors,
    .variants = on_cuda<cuda::scale_vectors_flat>("flat", {blocks()}) +
                baseline<cuda::scale_vectors, cpu::scale_vectors>(),
    .tolerance = identical(),
    .case_tolerance = identical(),
    .cost = [](const ScaleVectors& a) { return Cost{.flops_per_item = 3, .items = a.s.size()}; },
    .domain = finite(),
};

const Registration multiply_matrices = Entry<MultiplyMatrices>{
    .name = "mat3.multiply",
    .upstream = "matmul_cuda",
    .doc = "Multiplies pairs of 3 by 3 matrices.",
    .axes = {batch_axis()},
    .require =
        [](const MultiplyMatrices& a) {
          expect_finite(a.a, "a");
          expect_finite(a.b, "b");
        },
    .reference = reference::multiply_matrices,
    .variants = on_cuda<cuda::multiply_matrices_flat>("flat", {blocks()}) +
                baseline<cuda::multiply_matrices, cpu::multiply_matrices>(),
    .tolerance =
        [](const MultiplyMatrices& a) {
          return roundings(8).with_terms(largest(a.a) * largest(a.b));
        },
    .case_tolerance = within(1e-14).with_terms(1).per_item(),
    .cost =
        [](const MultiplyMatrices& a) {
          return Cost{.flops_per_item = 45, .items = a.a.extent(0)};
        },
    .domain = finite(),
};

const Registration apply_matrices = Entry<ApplyMatrices>{
    .name = "mat3.apply",
    .upstream = "matmulv_cuda",
    .doc = "Multiplies each 3-vector by its own matrix.",
    .axes = {batch_axis()},
    .require =
        [](const ApplyMatrices& a) {
          expect_finite(a.a, "a");
          expect_finite(a.v, "v");
        },
    .reference = reference::apply_matrices,
    .variants = on_cuda<cuda::apply_matrices_flat>("flat", {blocks()}) +
                baseline<cuda::apply_matrices, cpu::apply_matrices>(),
    .tolerance =
        [](const ApplyMatrices& a) { return roundings(8).with_terms(largest(a.a) * largest(a.v)); },
    .case_tolerance = within(1e-14).with_terms(1).per_item(),
    .cost =
        [](const ApplyMatrices& a) { return Cost{.flops_per_item = 15, .items = a.a.extent(0)}; },
    .domain = finite(),
};

/// "awkward" has background spins, extreme rates, long waits and waits of no time.
void generate_spins(SimulateSpins& a, Generator& g) {
  const Index S = g["S"], P = g["P"];
  const View<double> t1 = g.random(300, 3000, S), t2 = g.random(20, 300, S);
  const View<double> df = g.random(-100, 100, S), pd = g.random(0.5, 1, S),
                     tr = g.random(10, 14, P);
  a.t1 = t1, a.t2 = t2, a.df = df, a.pd = pd, a.tr = tr, a.ti = 20;
  a.flip = g.random(0, std::numbers::pi, P);
  a.phase = g.random(-7, 7, P);
  if (g.text("train") == "constant_tr") std::ranges::fill(tr, 12);
  if (g.text("train") != "awkward") return;
  a.ti = 0;
  for (Index s = 1; s < S; s += 2) {
    const double extremes[] = {0, -1, 1e-4, 2e-4, 1e12};
    std::array{t1, t2, pd}[s % 3][s] = extremes[g.integer(0, s % 3 == 2 ? 3 : 4)];
    df[s - 1] *= 25;
  }
  for (Index k = 1; k < P; k += 3) tr[k] *= 10 * static_cast<double>(g.integer(0, 2));
}

void require_spins(const SimulateSpins& a) {
  const std::pair<View<const double>, const char*> arrays[] = {
      {a.t1, "t1"},     {a.t2, "t2"},       {a.df, "df"}, {a.pd, "pd"},
      {a.flip, "flip"}, {a.phase, "phase"}, {a.tr, "tr"}};
  for (const auto& [values, name] : arrays) expect_finite(values, name);
  expect(std::ranges::all_of(a.tr, [](double t) { return t >= 0; }), "tr", "times of 0 or more");
  expect(a.ti >= 0, "ti", "a time of 0 or more");
  expect(a.repeats >= 1, "repeats", "1 or more");
}

/// Each pulse adds a few roundings of the magnetisation, and those of the angle of precession.
Tolerance spin_tolerance(const SimulateSpins& a) {
  double omega = 0, pd = 0;
  for (Index s = 0; s < a.t1.size(); ++s) {
    const bloch::Tissue tissue = bloch::tissue_of(a, s);
    omega = std::max(omega, std::abs(tissue.omega));
    pd = std::max(pd, tissue.pd);
  }
  const double pulses = static_cast<double>(a.repeats) * static_cast<double>(a.tr.size());
  return roundings(pulses * (8 + 2 * omega * largest(a.tr))).with_terms(pd);
}

const Registration simulate_spins = Entry<SimulateSpins>{
    .name = "bloch.simulate",
    .upstream = "bloch_sim_irssfp_cuda",
    .doc = "Simulates an inversion-recovery balanced-SSFP dictionary for MR fingerprinting.",
    .axes = {{"S", {0, 1, 2, 7, 70}, {64, 512, 32768}},
             {"P", {9, 0, 1, 7, 8, 50}, {1000}},
             {"repeats", {1, 2, 5}, {1}},
             {"train", {"varying_tr", "constant_tr", "awkward"}, {"varying_tr", "constant_tr"}}},
    .generate = generate_spins,
    .require = require_spins,
    .reference = reference::simulate_spins,
    .variants = on_cuda<cuda::simulate_spins_registers>("registers", {blocks(256)}) +
                on_cpu<cpu::simulate_spins_series>("series") +
                baseline<cuda::simulate_spins, cpu::simulate_spins>(blocks(512)),
    .tolerance = spin_tolerance,
    .case_tolerance = within(1e-11).with_terms(1).per_item(),
    .cost =
        [](const SimulateSpins& a) {
          return Cost{.flops_per_item = 27, .items = a.repeats * a.signal.size()};
        },
};

}  // namespace
}  // namespace kassay::catalog
