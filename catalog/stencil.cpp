#include "reference/stencil.hpp"

#include "kassay/entry.hpp"

namespace kassay::catalog {
namespace {

/// The block's edges fall on the columns, since neighbouring threads share a row.
Tuning blocks_along_rows() { return {"block", blocks().values, "m"}; }

Index interior_cells(View<const double, 2> a) {
  return std::max<Index>(a.extent(0) - 2, 0) * std::max<Index>(a.extent(1) - 2, 0);
}

const Registration jacobi = Entry<Jacobi>{
    .name = "stencil.jacobi",
    .upstream = "jacobi_relax_core",
    .doc = "One Jacobi sweep of Laplace's equation, and the change that it makes.",
    .axes = {{"n", {4, 0, 1, 2, 3, 9, 10, 11, 37}, {64, 1024, 4096}},
             {"m", {5, 0, 1, 2, 3, 16, 67}, {4096}}},
    .require = [](const Jacobi& a) { expect_finite(a.a, "a"); },
    .reference = reference::jacobi,
    .variants = on_cuda<cuda::jacobi_register_rows>("register_rows", {blocks_along_rows()}) +
                on_cpu<cpu::jacobi_streaming>("streaming") +
                baseline<cuda::jacobi, cpu::jacobi>(blocks_along_rows()),
    .tolerance = identical(),
    .case_tolerance = identical(),
    .cost =
        [](const Jacobi& a) {
          const Index cells = interior_cells(a.a);
          return Cost{.flops_per_item = 5, .items = cells, .bytes = 24 * cells};
        },
    .domain = finite(),
};

const Registration jacobi_solve = Entry<JacobiSolve>{
    .name = "stencil.jacobi_solve",
    .upstream = "jacobi_relax_core, in a loop",
    .doc = "Several Jacobi sweeps, and the largest change in the last of them.",
    .axes = {{"n", {4, 0, 2, 3, 31, 32, 33, 70}, {64, 256, 4096}},
             {"m", {5, 0, 2, 3, 55, 56, 57, 120, 515}, {4096}},
             {"sweeps", {3, 0, 1, 2, 8, 9, 35}, {16, 64}}},
    .require =
        [](const JacobiSolve& a) {
          expect(a.sweeps >= 0, "sweeps", "0 or more");
          expect_finite(a.a, "a");
        },
    .reference = reference::jacobi_solve,
    .variants = on_cuda<cuda::jacobi_solve_shared_tile>("shared_tile", {blocks_along_rows()}) +
                on_cpu<cpu::jacobi_solve_wavefront>("wavefront") +
                baseline<cuda::jacobi_solve, cpu::jacobi_solve>(blocks_along_rows()),
    .tolerance = identical(),
    .case_tolerance = identical(),
    .cost =
        [](const JacobiSolve& a) {
          const Index cells = interior_cells(a.a);
          return Cost{.flops_per_item = 4, .items = a.sweeps * cells, .bytes = 16 * cells};
        },
    .scratch_bytes = [](const JacobiSolve& a) { return 8.0 * a.a.size(); },
    .domain = finite(),
};

}  // namespace
}  // namespace kassay::catalog
