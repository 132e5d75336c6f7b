#include <algorithm>

#include "catalog/pic_inputs.hpp"

namespace kassay::catalog {
namespace {

const Axis radial_axis{"Nr", {2, 3, 7, 16, 33}, {16, 64}};

/// A table's cost grows as Nr^3, and LAPACK counts elements in 32 bits.
void expect_radial_grid(Index Nm, Index Nr, double rmax) {
  expect(Nm >= 1 && Nm <= 1024, "Nm", "from 1 to 1024 modes");
  expect(Nr >= 2 && Nr <= 16384, "Nr", "from 2 to 16384 cells");
  expect(rmax > 0, "rmax", "a positive radius");
}

void expect_stencil(Index Nz, Index order, double dz) {
  expect(Nz >= 1 && Nz <= 1 << 24, "Nz", "from 1 to 2^24 cells");
  expect(order == -1 || (order > 0 && order % 2 == 0 && order <= 1 << 16), "order",
         "-1, or an even order from 2 to 65536");
  expect(dz > 0, "dz", "a positive spacing");
}

const Registration hankel_matrices = Entry<HankelMatrices>{
    .name = "setup.hankel_matrices",
    .upstream = "DHT",
    .doc = "The matrices of the discrete Hankel transforms, and the radial wavenumbers.",
    .axes = {radial_axis, modes_axis()},
    .generate = [](HankelMatrices& a, Generator& g) { a.rmax = g.uniform(1e-6, 1e-4); },
    .require = [](const HankelMatrices& a) { expect_radial_grid(a.Nm, a.Nr, a.rmax); },
    .reference = reference::hankel_matrices,
    .variants = on_cpu<cpu::hankel_matrices>("baseline"),
    // Bessel arguments reach pi Nr, and the matrices' condition numbers 3 Nr.
    .tolerance = [](const HankelMatrices& a) { return roundings(64 + 10.0 * a.Nr * a.Nr); },
    .case_tolerance = within(1e-12),
};

const Registration modified_kz = Entry<ModifiedKz>{
    .name = "setup.modified_kz",
    .upstream = "get_modified_k",
    .doc = "The wavenumbers in z, exact and as a finite stencil sees them.",
    .axes = {{"Nz", {1, 2, 3, 16, 45, 1000}, {1024, 4096}}, {"order", {-1, 2, 8, 32}, {32}}},
    .generate = [](ModifiedKz& a, Generator& g) { a.dz = g.uniform(1e-8, 1e-6); },
    .require = [](const ModifiedKz& a) { expect_stencil(a.Nz, a.order, a.dz); },
    .reference = reference::modified_kz,
    .variants = on_cpu<cpu::modified_kz>("baseline"),
    .tolerance = [](const ModifiedKz& a) { return roundings(16 + 4 * std::abs(1.0 * a.order)); },
    .case_tolerance = within(1e-13),
};

const Registration psatd_coefficients = Entry<PsatdCoefficients>{
    .name = "setup.psatd_coefficients",
    .upstream = "PsatdCoeffs",
    .doc = "The coefficients of the standard, comoving and Galilean solvers.",
    .axes = field_axes({{"scheme", {"standard", "comoving", "galilean"}, {"galilean"}}}, 1),
    .generate =
        [](PsatdCoefficients& a, Generator& g) {
          give_wavenumbers(a, g);
          a.dt = 1 / si::c, a.V = g.text("scheme") == "standard" ? 0 : -0.7 * si::c;
          a.galilean = g.text("scheme") == "galilean";
        },
    .require =
        [](const PsatdCoefficients& a) {
          expect(a.dt > 0, "dt", "a positive time");
          expect(std::abs(a.V) < si::c, "V", "a speed below that of light");
        },
    .reference = reference::psatd_coefficients,
    .variants = on_cpu<cpu::psatd_coefficients>("baseline"),
    .tolerance =
        [](const PsatdCoefficients& a) {
          // The X's cancel to second order in omega dt, and to first in kz V dt and 1 - V^2 / c^2.
          double phase = 1;
          const auto take = [&](double k) {
            if (k != 0) phase = std::min(phase, std::abs(k) * si::c * a.dt);
          };
          std::ranges::for_each(a.kz, take);
          std::ranges::for_each(a.kr, take);
          const double beta = std::abs(a.V) / si::c;
          const double drift = beta == 0 ? 1 : phase * beta * (1 - beta * beta);
          return roundings(64 / (phase * phase * drift)).with_terms(1, {"C"});
        },
    .case_tolerance = within(1e-11),
};

const Registration cell_volumes = Entry<CellVolumes>{
    .name = "setup.cell_volumes",
    .upstream = "InterpolationGrid",
    .doc = "Inverse cell volumes, and the coefficients of Ruyten's shapes.",
    .axes = {radial_axis, modes_axis(), flag_axis("use_modified_volume", 1),
             flag_axis("use_ruyten", 1)},
    .generate = [](CellVolumes& a, Generator& g) { a.dz = 2e-7, a.rmax = g.uniform(1e-6, 1e-4); },
    .require =
        [](const CellVolumes& a) {
          expect_radial_grid(a.Nm, a.Nr, a.rmax);
          expect(a.dz > 0, "dz", "a positive spacing");
        },
    .reference = reference::cell_volumes,
    .variants = on_cpu<cpu::cell_volumes>("baseline"),
    .tolerance =
        [](const CellVolumes& a) {
          // In Ruyten's coefficients, terms of size 3 K cancel.
          return roundings(64.0 * a.Nr).with_terms(3.0 * a.Nr, {"ruyten_linear", "ruyten_cubic"});
        },
    .case_tolerance = within(1e-11),
};

const Registration filter_tables = Entry<FilterTables>{
    .name = "setup.filter",
    .upstream = "BinomialSmoother",
    .doc = "The binomial filters in z and r.",
    .axes = field_axes({{"passes_z", {1, 0, 4}, {1}},
                        {"passes_r", {1, 0, 2}, {1}},
                        flag_axis("compensate_z", 0),
                        flag_axis("compensate_r", 0)}),
    .generate = [](FilterTables& a, Generator& /*g*/) { a.dz = 3.1, a.dr = 2.5; },
    .require =
        [](const FilterTables& a) {
          expect(a.passes_z >= 0 && a.passes_r >= 0, "passes_z and passes_r", "0 or more passes");
        },
    .reference = reference::filter_tables,
    .variants = on_cpu<cpu::filter_tables>("baseline"),
    .tolerance =
        [](const FilterTables& a) {
          return roundings(8.0 + 8.0 * a.passes_z + 8.0 * a.passes_r).with_terms(1);
        },
    .case_tolerance = within(1e-14),
    .domain = finite(),
};

const Registration damping_profiles = Entry<DampingProfiles>{
    .name = "setup.damping_profiles",
    .upstream = "generate_damp_array, generate_pml_damp_array",
    .doc = "The damping profiles of the open boundaries in z and r.",
    .axes = {{"n_damp", {0, 1, 2, 9, 64}, {64, 256}},
             {"n_guard", {0, 1, 16}, {64}},
             {"n_inject", {0, 8}, {32}},
             {"n_pml", {0, 1, 5, 32}, {32}}},
    .generate = [](DampingProfiles& a, Generator& g) { a.cdt_over_dr = g.uniform(0.1, 2); },
    .reference = reference::damping_profiles,
    .variants = on_cpu<cpu::damping_profiles>("baseline"),
    .tolerance = roundings(8),
    .case_tolerance = within(1e-14),
};

const Registration guard_cells = Entry<GuardCells>{
    .name = "setup.guard_cells",
    .upstream = "get_stencil_reach",
    .doc = "How many guard cells the solver's stencil needs.",
    .axes = {{"Nz", {2048, 3000, 4096}, {2048, 4096}},
             {"order", {-1, 2, 4, 16, 32}, {32}},
             flag_axis("galilean", 0)},
    .generate =
        [](GuardCells& a, Generator& g) {
          a.dz = 1e-7, a.dt = g.uniform(0.5, 1) * a.dz / si::c, a.V = -0.9 * si::c;
        },
    .require = [](const GuardCells& a) { expect_stencil(a.Nz, a.order, a.dz); },
    .reference = reference::guard_cells,
    .variants = on_cpu<cpu::guard_cells>("baseline"),
    // Its threshold is barely above the noise of an FFT.
    .tolerance = off_by(1),
    .case_tolerance = exact(),
};

}  // namespace
}  // namespace kassay::catalog
