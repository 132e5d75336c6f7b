// What `kassay verify` does not reach on cpu: the narrower SIMD targets, and large grids.
#include "harness/verify/results.hpp"
#include "harness/verify/verify.hpp"
#include "tests/support/simd_targets.hpp"

namespace kassay {
namespace {

class TunedKernels : public OnSimdTarget {
 protected:
  static void expect_pass(Selection selection) {
    selection.backends = {Backend::cpu};
    const std::vector<Check> checks = verify(selection, {::testing::TempDir()});
    EXPECT_EQ(tally(checks).passed, std::ssize(checks)) << describe_problems(checks);
  }
};

INSTANTIATE_TEST_SUITE_P(Simd, TunedKernels, widest_to_narrowest());

TEST_P(TunedKernels, MatchTheReference) {
  expect_pass({.patterns = {"nufft.*", "cga.line_cost_matrix", "bloch.*", "stencil.*",
                            "particles.cell_index"}});
}

TEST_P(TunedKernels, SweepAGridThatIsStreamedPastTheCache) {
  expect_pass({.patterns = {"stencil.jacobi"}, .pins = {{"n", {"1100"}}, {"m", {"1021"}}}});
}

TEST_P(TunedKernels, WriteArraysThatAreStreamedPastTheCache) {
  expect_pass({.patterns = {"array.copy_range", "array.zero"}, .pins = {{"N", {"2000003"}}}});
  expect_pass({.patterns = {"particles.permute"}, .pins = {{"N", {"800003"}}, {"reach", {"16"}}}});
}

TEST_P(TunedKernels, SolveAcrossTilesInSeveralPasses) {
  expect_pass({.patterns = {"stencil.jacobi_solve"},
               .variant = "wavefront",
               .pins = {{"n", {"513", "600"}}, {"m", {"1030"}}, {"sweeps", {"32", "35"}}}});
}

}  // namespace
}  // namespace kassay
