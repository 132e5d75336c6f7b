#include "reference/array.hpp"

#include "catalog/pic_inputs.hpp"

namespace kassay::catalog {
namespace {

const Registration zero = Entry<Zero>{
    .name = "array.zero",
    .upstream = "gpu_zeros_1d",
    .doc = "Sets every element to +0.0.",
    .axes = {length_axis()},
    .reference = reference::zero,
    .variants = on_cuda<cuda::zero_memset>("memset") +
                on_cuda<cuda::zero_wide_stores>("wide_stores", {blocks()}) +
                baseline<cuda::zero, cpu::zero>(),
    .tolerance = identical(),
    .case_tolerance = identical(),
    .cost = [](const Zero& a) { return Cost{.bytes = 8 * a.a.size()}; },
};

const Registration copy = Entry<Copy>{
    .name = "array.copy",
    .upstream = "copy_particle_data_cuda",
    .doc = "Copies the first n elements of one array to another.",
    .axes = {length_axis()},
    .generate =
        [](Copy& a, Generator& g) {
          a.n = g["N"];
          a.source = g.random_words(a.n + g.integer(0, 2));
          a.target = g.random_words(a.n + g.integer(0, 2));
        },
    .require =
        [](const Copy& a) {
          expect_range(0, a.n, a.source.size(), "n", "source");
          expect_range(0, a.n, a.target.size(), "n", "target");
        },
    .reference = reference::copy,
    .variants = baseline<cuda::copy, cpu::copy>(),
    .cost = [](const Copy& a) { return Cost{.items = a.n, .bytes = 16 * a.n}; },
};

const Registration copy_range = Entry<CopyRange>{
    .name = "array.copy_range",
    .upstream = "copy_particles",
    .doc = "Copies n elements from anywhere in one array to anywhere in another.",
    .axes = {length_axis()},
    .generate =
        [](CopyRange& a, Generator& g) {
          a.n = g["N"], a.source_start = g.integer(0, 5), a.target_start = g.integer(0, 5);
          a.source = g.random_words(a.source_start + a.n + g.integer(0, 2));
          a.target = g.random_words(a.target_start + a.n + g.integer(0, 2));
        },
    .require =
        [](const CopyRange& a) {
          expect_range(a.source_start, a.n, a.source.size(), "source_start and n", "source");
          expect_range(a.target_start, a.n, a.target.size(), "target_start and n", "target");
        },
    .reference = reference::copy_range,
    .variants = baseline<cuda::copy_range, cpu::copy_range>(),
    .cost = [](const CopyRange& a) { return Cost{.items = a.n, .bytes = 16 * a.n}; },
};

}  // namespace
}  // namespace kassay::catalog
