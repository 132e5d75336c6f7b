// What CUDA leaves undefined follows the variation, and nothing else does.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/emulator/emulated.hpp"

namespace kassay::testing {
namespace {

using ::testing::Each;
using ::testing::Ne;
using ::testing::Pointwise;

class Variation : public ::testing::Test {
 protected:
  static std::vector<int> run(const std::string& name, unsigned variation) {
    emulator::set_variation(variation);
    return emulated<std::vector<int>()>("kassay::programs::" + name)();
  }

  void TearDown() override {
    emulator::set_variation(0);
    emulator::tolerate_undefined_values(false);
    const auto finding = emulator::take_finding();
    EXPECT_FALSE(finding) << finding->message;
  }
};

TEST_F(Variation, ChoosesEachUndefinedValue) {
  EXPECT_THAT(run("undefined_values", 0), Each(-1));
  EXPECT_THAT(run("undefined_values", 1), Each(0));
  EXPECT_THAT(run("undefined_values", 2), Each(0x77777777));
}

TEST_F(Variation, GivesItsOwnRandomBytesEachTime) {
  const std::vector<int> first = run("undefined_values", 3);
  EXPECT_THAT(run("undefined_values", 4), Pointwise(Ne(), first));
  EXPECT_EQ(run("undefined_values", 3), first);
}

TEST_F(Variation, LeavesVariablesThatAreSet) {
  EXPECT_EQ(emulated<int()>("kassay::programs::sum_of_set_values")(), 1 + 6 + 6 + 3 + 4 + 5 + 9);
}

TEST_F(Variation, FillsUnwrittenMemoryWhoseReadsAreTolerated) {
  run("unwritten_values", 2);
  const auto finding = emulator::take_finding();
  ASSERT_TRUE(finding);
  EXPECT_EQ(finding->kind, emulator::Kind::uninitialised_read);
  emulator::tolerate_undefined_values(true);
  EXPECT_THAT(run("unwritten_values", 1), Each(0));
  EXPECT_THAT(run("unwritten_values", 2), Each(0x77777777));
}

}  // namespace
}  // namespace kassay::testing
