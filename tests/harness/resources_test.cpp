// What kassay learns from nvcc's report.
#include "bench/report/resources.hpp"

#include <nlohmann/json.hpp>

#include "harness/core/compiled_kernels.hpp"
#include "harness/verify/verify.hpp"
#include "kassay/entry.hpp"
#include "tests/faults/registers.hpp"
#include "tests/support/scratch.hpp"

namespace kassay::testing {
namespace {

TEST(Ptxas, IsReadForEachKernelAndArchitecture) {
  const std::vector<CompiledKernel> kernels = parse_ptxas(R"(ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function '_ZN1a37_GLOBAL__N__9acc2209_5_rt_cu_b97b524a1kIdLi64EEEvPT_' for 'sm_90a'
ptxas info    : Function properties for _ZN1a37_GLOBAL__N__9acc2209_5_rt_cu_b97b524a1kIdLi64EEEvPT_
    40 bytes stack frame, 16 bytes spill stores, 24 bytes spill loads
ptxas info    : Used 82 registers, used 1 barriers, 512 bytes smem, 368 bytes cmem[0]
ptxas info    : Function properties for _Z1gPd
    8 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads
ptxas info    : Compiling entry function 'c' for 'sm_80'
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 64 registers, used 0 barriers)");
  ASSERT_EQ(kernels.size(), 2);
  EXPECT_EQ(kernels[0], (CompiledKernel{"void a::(anonymous namespace)::k<double, 64>(double*)", 90,
                                        82, 40, 16, 24, 512}));
  EXPECT_EQ(kernels[0].name(), "a::k<double, 64>");
  EXPECT_EQ(kernels[0].most_threads(), 640);
  EXPECT_EQ(kernels[1], (CompiledKernel{"c", 80, 64}));
  EXPECT_EQ(kernels[1].most_threads(), 1024);
}

class Resources : public InScratch {
 protected:
  void SetUp() override {
    if (compiled_kernels().empty()) GTEST_SKIP() << "kassay was built without the CUDA toolkit";
  }

  std::vector<Check> checks_of(const std::string& variant) const {
    // Not at start-up, or the catalog's own tests would run it.
    [[maybe_unused]] static const Registration entry =
        Entry<Scramble>{.name = "registers.scramble",
                        .axes = {{"N", {1, 100}}, {"rounds", {2}}},
                        .reference =
                            [](const Scramble& a) {
                              for (Index i = 0; i < a.values.extent(0); ++i)
                                scramble_row(&a.values(i, 0), a.rounds);
                            },
                        .variants = on_cuda<scramble>("tuned", {blocks()}) +
                                    on_cuda<scramble_in_largest_blocks>("largest")};
    return verify(
        {.patterns = {"registers.*"}, .backends = {Backend::emulated}, .variant = variant},
        {folder});
  }
};

TEST_F(Resources, OccupancyFollowsRegistersAndSharedMemory) {
  const auto occupancy = [](int registers, int block, std::size_t shared) {
    const Occupancy found = occupancy_of({"k", 90, registers}, block, shared).value();
    return std::pair(found.share, found.limited_by);
  };
  EXPECT_EQ(occupancy(32, 256, 0), std::pair(1.0, std::string("warps")));
  EXPECT_EQ(occupancy(128, 256, 0), std::pair(0.25, std::string("registers")));
  EXPECT_EQ(occupancy(32, 256, 100 << 10), std::pair(0.25, std::string("shared memory")));
  EXPECT_EQ(occupancy(32, 32, 0), std::pair(0.5, std::string("blocks")));
  // kassay's own limit is that of CUDA's calculator.
  for (int registers = 16; registers < 256; ++registers) {
    const int most = CompiledKernel{"k", 90, registers}.most_threads();
    EXPECT_GT(occupancy(registers, most, 0).first, 0) << registers;
    EXPECT_EQ(occupancy(registers, most + 1, 0).first, 0) << registers;
  }
}

TEST_F(Resources, ABlockTooLargeForItsRegistersFailsWithNoGpu) {
  const Check check = checks_of("largest").front();
  EXPECT_EQ(check.outcome, Outcome::failed);
  EXPECT_THAT(check.message, AllOf(HasSubstr("registers a thread"), HasSubstr("registers.cu:")));
}

TEST_F(Resources, ASweepSaysWhichBlocksCannotLaunchAndGoesOn) {
  const std::vector<Check> checks = checks_of("tuned");
  for (const Check& check : checks) {
    const bool too_large = check.label.ends_with("block:1024");
    EXPECT_EQ(check.outcome, too_large ? Outcome::skipped : Outcome::passed) << check.name();
  }
  const Json rows = resources_json(kernel_uses(checks, false))["resources"];
  ASSERT_GE(rows.size(), 1);
  EXPECT_EQ(rows[0]["used_by"][0], "registers.scramble/tuned");
  EXPECT_GT(rows[0]["registers"], 64);
  EXPECT_EQ(rows[0]["blocks"].back()["threads"], 512);
}

}  // namespace
}  // namespace kassay::testing
