#include "catalog/pic_inputs.hpp"

namespace kassay::catalog {
namespace {

const Axis selection_axis{"n", {0, 1, 2, 100, 1500}, {1 << 12, 1 << 16, 1 << 20}};

const Registration extract_array = Entry<ExtractArray>{
    .name = "diag.extract_array",
    .upstream = "extract_array_from_gpu",
    .doc = "Copies out a run of one attribute.",
    .axes = {selection_axis},
    .generate =
        [](ExtractArray& a, Generator& g) {
          a.start = g.integer(0, 5);
          a.array = g.random_words(a.start + a.n + g.integer(0, 2));
        },
    .require =
        [](const ExtractArray& a) {
          expect_range(a.start, a.n, a.array.size(), "start and n", "array");
        },
    .reference = reference::extract_array,
    .variants = baseline<cuda::extract_array, cpu::extract_array>(),
    .cost = [](const ExtractArray& a) { return Cost{.bytes = 16 * a.n}; },
};

const Registration extract_particles = Entry<ExtractParticles>{
    .name = "diag.extract_particles",
    .upstream = "extract_particles_from_gpu",
    .doc = "Copies out a run of particles, with their eight real attributes.",
    .axes = {selection_axis},
    .generate =
        [](ExtractParticles& a, Generator& g) {
          a.start = g.integer(0, 5);
          a.x = g.random(-1, 1, a.start + a.n + g.integer(0, 2));
        },
    .require =
        [](const ExtractParticles& a) {
          expect_range(a.start, a.n, a.x.size(), "start and n", "x");
        },
    .reference = reference::extract_particles,
    .variants = baseline<cuda::extract_particles, cpu::extract_particles>(),
    .cost = [](const ExtractParticles& a) { return Cost{.items = a.n, .bytes = 128 * a.n}; },
};

const Registration extract_slice = Entry<ExtractSlice>{
    .name = "diag.extract_slice",
    .upstream = "extract_slice_cuda",
    .doc = "Interpolates the ten fields to one z, for a lab-frame snapshot.",
    .axes = {{"Nr_out", {0, 1, 2, 17, 100}, {64, 512}}, modes_axis(), {"Nz", {2, 3, 13}, {64}}},
    .generate =
        [](ExtractSlice& a, Generator& g) {
          a.Er = g.random<Complex>(-1, 1, g["Nm"], g["Nz"], a.Nr_out + g.integer(0, 2));
          a.iz = g.integer(0, g["Nz"] - 2), a.Sz = g.uniform(0, 1);
        },
    .require =
        [](const ExtractSlice& a) {
          expect_range(a.iz, 2, a.Er.extent(1), "iz", "the rows");
          expect_range(0, a.Nr_out, a.Er.extent(2), "Nr_out", "the columns");
        },
    .reference = reference::extract_slice,
    .variants = baseline<cuda::extract_slice, cpu::extract_slice>(),
    .tolerance =
        [](const ExtractSlice& a) {
          // The ten fields differ by orders of magnitude, so only the smallest bounds them all.
          double least = largest(a.rho);
          for (const FieldIn& field : {a.Er, a.Et, a.Ez, a.Br, a.Bt, a.Bz, a.Jr, a.Jt, a.Jz}) {
            least = std::min(least, largest(field));
          }
          return roundings(32).with_terms(least).per_item();
        },
    .case_tolerance = within(1e-14).per_item(),
    .cost =
        [](const ExtractSlice& a) {
          return Cost{.flops_per_item = 4, .bytes = 24 * a.slice.size()};
        },
};

}  // namespace
}  // namespace kassay::catalog
