#include <algorithm>

#include "catalog/pic_inputs.hpp"

namespace kassay::catalog {
namespace {

const Registration wrap_particles = Entry<WrapParticles>{
    .name = "boundary.wrap_particles",
    .upstream = "shift_particles_periodic_cuda",
    .doc = "Brings particles back into a periodic box.",
    .axes = {length_axis(), {"positions", {"edges", "far", "near"}, {"near"}}},
    .generate =
        [](WrapParticles& a, Generator& g) {
          a.zmin = g.integer(0, 1) ? -1e-5 : 0, a.zmax = 3e-5;
          const double margin = g.text("positions") == "far" ? 4e-4 : 1e-7;
          a.z = g.random(a.zmin - margin, a.zmax + margin, g["N"]);
          if (g.text("positions") != "edges") return;
          const double edges[] = {a.zmax,
                                  a.zmin,
                                  a.zmin - 1e-30,
                                  std::nextafter(a.zmin, -1),
                                  std::nextafter(a.zmax, 0),
                                  std::nextafter(a.zmax, 1)};
          for (Index i = 0; i < a.z.size(); i += 2) a.z[i] = edges[i / 2 % std::size(edges)];
        },
    .require = [](const WrapParticles& a) { expect(a.zmax > a.zmin, "zmax", "more than zmin"); },
    .reference = reference::wrap_particles,
    .variants = baseline<cuda::wrap_particles, cpu::wrap_particles>(),
    .case_tolerance = within(1e-13),
    .cost = [](const WrapParticles& a) { return Cost{.bytes = 8 * a.z.size()}; },
};

const Registration shift_spectral = Entry<ShiftSpectral>{
    .name = "boundary.shift_spectral",
    .upstream = "shift_spect_array_gpu",
    .doc = "Moves a spectral field along z by whole cells.",
    .axes = field_axes({{"n_move", {1, 0, -1, 2, -7, 12}, {1}}}),
    .generate =
        [](ShiftSpectral& a, Generator& g) {
          const View<Complex> shift = g.zeros<Complex>(g["Nz"]);
          for (Complex& factor : shift) {
            const double phase = g.uniform(-3, 3);
            factor = {std::cos(phase), std::sin(phase)};
          }
          a.shift = shift;
        },
    .require = [](const ShiftSpectral& a) { expect_finite(a.shift, "shift"); },
    .reference = reference::shift_spectral,
    .variants = baseline<cuda::shift_spectral, cpu::shift_spectral>(),
    .tolerance = [](const ShiftSpectral& a) { return roundings(8 + 8 * std::abs(1.0 * a.n_move)); },
    .case_tolerance = within(1e-13),
    .cost = Cost{.flops_per_item = 6},
    .domain = finite(),
};

const Registration damp_z = Entry<DampZ>{
    .name = "boundary.damp_z",
    .upstream = "cuda_damp_EB_left, _right",
    .doc = "Damps a stack of fields at the open ends in z.",
    .axes = {{"nd", {0, 1, 2, 9, 40}, {80, 160}},
             {"Nc", {1, 6, 10}, {6}},
             modes_axis(),
             {"Nr", {1, 2, 7}, {64, 512}},
             sides_axis()},
    .generate =
        [](DampZ& a, Generator& g) {
          choose_sides(a, g);
          a.fields =
              g.random<Complex>(-1, 1, g["Nc"], g["Nm"], 2 * g["nd"] + g.integer(0, 3), g["Nr"]);
        },
    .require =
        [](const DampZ& a) {
          expect(2 * a.profile.size() <= a.fields.extent(2), "profile", "at most Nz / 2 values");
        },
    .reference = reference::damp_z,
    .variants = baseline<cuda::damp_z, cpu::damp_z>(),
    .cost =
        [](const DampZ& a) {
          const auto [Nc, Nm, Nz, Nr] = a.fields.shape();
          const Index items = Nc * Nm * a.profile.size() * Nr * (!!a.use_left + !!a.use_right);
          return Cost{.flops_per_item = 2, .items = items, .bytes = 32 * items};
        },
};

const Registration damp_pml = Entry<DampPml>{
    .name = "boundary.damp_pml",
    .upstream = "cuda_damp_pml_EB",
    .doc = "Damps the fields in the radial PML.",
    .axes = field_axes({{"depth", {1, 0, 3, 100}, {32}}}),
    .generate = [](DampPml& a,
                   Generator& g) { a.profile = g.random(0, 1, std::min(g["depth"], g["Nr"])); },
    .require =
        [](const DampPml& a) {
          expect(a.profile.size() <= a.Et.extent(2), "profile", "at most Nr values");
        },
    .reference = reference::damp_pml,
    .variants = baseline<cuda::damp_pml, cpu::damp_pml>(),
    .tolerance =
        [](const DampPml& a) {
          return roundings(4)
              .with_terms(largest(a.Et_pml), {"Et"})
              .with_terms(largest(a.Bt_pml), {"Bt"});
        },
    .case_tolerance = within(1e-14),
    .cost =
        [](const DampPml& a) {
          const Index items = a.Et.extent(0) * a.Et.extent(1) * a.profile.size();
          return Cost{.flops_per_item = 16, .items = items, .bytes = 6 * 32 * items};
        },
    .domain = finite(),
};

}  // namespace
}  // namespace kassay::catalog
