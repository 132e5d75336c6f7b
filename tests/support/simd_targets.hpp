// Runs a test on each of the Highway targets that the processor has.
#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace kassay {

/// The parameter is the Highway targets to leave out.
class OnSimdTarget : public ::testing::TestWithParam<std::int64_t> {
  void SetUp() override { hwy::DisableTargets(GetParam()); }
  void TearDown() override { hwy::DisableTargets(0); }
};

inline auto widest_to_narrowest() { return ::testing::Values(0, HWY_AVX3, HWY_AVX3 | HWY_AVX2); }

}  // namespace kassay
