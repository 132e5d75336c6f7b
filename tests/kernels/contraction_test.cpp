// nvcc fuses a multiply and an add in one kernel, and leaves the same two apart in another. These
// are the NUFFT's kernels with just one of them fused, as tests/CMakeLists.txt makes them.
#include "harness/core/case_file.hpp"
#include "kassay/nufft.hpp"
#include "tests/support/every_variant.hpp"
#include "tests/support/paths.hpp"

namespace kassay::testing {
namespace {

Variant with_fused(const std::string& kernel, const Case& problem) {
  auto* launcher = reinterpret_cast<Kernel<Nufft2d>*>(
      find_emulated("kassay::cuda::fused_" + kernel + "::nufft_2d_semicircle"));
  Variant variant = *problem.kernel->find(Backend::emulated, "semicircle");
  variant.function = [launcher](const void* a, Context& context) {
    launcher(*static_cast<const Nufft2d*>(a), context);
  };
  return variant;
}

std::vector<double> modes_from(const Variant& variant, const Case& problem) {
  Trial trial(problem, variant, {});
  trial.run();
  const Array f = trial.outputs().at("f");
  const auto* const parts = reinterpret_cast<const double*>(f.data());
  return {parts, parts + 2 * f.size()};
}

class Contraction : public ::testing::Test {
 protected:
#ifdef __x86_64__
  void SetUp() override {
    if (!__builtin_cpu_supports("fma")) GTEST_SKIP() << "this processor has no fused multiply-add";
  }
#endif
};

TEST_F(Contraction, LeavesTheNufftRightOnACartesianTrajectory) {
  const Case problem = read_case(case_file("nufft/nufft.type1_2d.cartesian.h5"));
  for (const char* kernel : {"find_bins", "spread_binned"}) {
    const Check check = Judge(problem).check(with_fused(kernel, problem), {});
    EXPECT_EQ(check.outcome, Outcome::passed) << kernel << ": " << check.message;
  }
}

// Otherwise the test above could pass with nothing fused.
TEST_F(Contraction, ChangesTheLastBits) {
  const Case problem = read_case(case_file("nufft/nufft.type1_2d.uniform.h5"));
  EXPECT_NE(modes_from(with_fused("spread_binned", problem), problem),
            modes_from(*problem.kernel->find(Backend::emulated, "semicircle"), problem));
}

}  // namespace
}  // namespace kassay::testing
