// With KASSAY_ONLY_GPU_SKIPS set, as in CI, a test that is skipped for any other reason fails.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string_view>

namespace kassay::testing {

/// Starts the reason of a skip for the lack of a GPU.
inline constexpr std::string_view no_gpu = "no GPU: ";

inline bool only_gpu_skips() { return std::getenv("KASSAY_ONLY_GPU_SKIPS") != nullptr; }

class OnlyGpuSkips : public ::testing::EmptyTestEventListener {
  void OnTestEnd(const ::testing::TestInfo& test) override {
    if (!test.result()->Skipped() || !only_gpu_skips()) return;
    const std::string reason = test.result()->GetTestPartResult(0).message();
    if (!reason.starts_with(no_gpu)) ADD_FAILURE() << "only the lack of a GPU may skip a test";
  }
};

inline const bool listens_for_skips = [] {
  ::testing::UnitTest::GetInstance()->listeners().Append(new OnlyGpuSkips);
  return true;
}();

}  // namespace kassay::testing
