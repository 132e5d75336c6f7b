// The ranking itself is tested through the report, in python/test_report.py.
#include "bench/report/conclusions.hpp"

#include "bench/step/run.hpp"
#include "simulation/io/deck.hpp"
#include "simulation/stages.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/scratch.hpp"

namespace kassay::testing {
namespace {

TEST(Conclusions, CreditAStageToAKernelThatTheStepRuns) {
  using namespace simulation;
  const Deck deck = read_deck(case_file("step/lwfa_small.toml"));
  for (const char* variant : {"baseline", "fused"}) {
    std::set<std::string, std::less<>> kernels;
    run(deck, {.backend = Backend::cpu,
               .variant = variant,
               .watch = [&](const CatalogEntry& kernel, const void* /*arguments*/) {
                 kernels.insert(kernel.name);
               }});
    for (const MainKernel& main : main_kernels) {
      if (main.step_variant != variant) continue;
      EXPECT_THAT(kernels, ::testing::Contains(main.kernel));
      EXPECT_EQ(std::ranges::count(stage_names, main.stage), 1) << main.stage;
    }
  }
}

}  // namespace
}  // namespace kassay::testing
