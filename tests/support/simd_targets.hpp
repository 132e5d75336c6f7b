// Runs a test on each of the Highway targets that the processor has.
#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace kassay {

/// The parameter is a Highway target. Wider ones have lower bits.
class OnSimdTarget : public ::testing::TestWithParam<std::int64_t> {
  void SetUp() override {
    if ((hwy::SupportedTargets() & GetParam()) == 0)
      GTEST_SKIP() << "this processor lacks " << hwy::TargetName(GetParam());
    hwy::DisableTargets(GetParam() - 1);
  }
  void TearDown() override { hwy::DisableTargets(0); }
};

inline auto widest_to_narrowest() {
  return ::testing::Values(HWY_AVX3, HWY_AVX2, HWY_STATIC_TARGET);
}

}  // namespace kassay
