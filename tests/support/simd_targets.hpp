// Runs a test on each of the Highway targets that the processor has.
#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <vector>

namespace kassay {

/// The parameter is a Highway target. Wider ones have lower bits.
class OnSimdTarget : public ::testing::TestWithParam<std::int64_t> {
  void SetUp() override { hwy::DisableTargets(GetParam() - 1); }
  void TearDown() override { hwy::DisableTargets(0); }
};

inline auto widest_to_narrowest() {
  std::vector<std::int64_t> targets{HWY_AVX3, HWY_AVX2, HWY_STATIC_TARGET};
  std::erase_if(targets,
                [](std::int64_t target) { return (hwy::SupportedTargets() & target) == 0; });
  return ::testing::ValuesIn(targets);
}

}  // namespace kassay
