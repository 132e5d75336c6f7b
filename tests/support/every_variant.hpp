// Runs kernels on inputs that a test makes itself.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "harness/verify/judge.hpp"
#include "tests/support/skips.hpp"

namespace kassay::testing {

template <class T>
Array array_of(const std::vector<T>& values, const Shape& shape) {
  const Array array = Array::of<T>(shape);
  std::ranges::copy(values, array.view<T>().begin());
  return array;
}

/// A test with an instance for each back end that is available.
class ForEachBackend : public ::testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (const std::string why = why_unavailable(GetParam()); !why.empty())
      GTEST_SKIP() << no_gpu << why;
  }

  static std::vector<const Variant*> variants_of(const Case& problem) {
    std::vector<const Variant*> variants;
    for (const Variant& variant : problem.kernel->variants) {
      if (variant.backend == GetParam()) variants.push_back(&variant);
    }
    return variants;
  }

  /// The one output of a kernel's variant, or of its default.
  static Array run(const std::string& kernel, const Arrays& inputs,
                   const std::string& variant = {}) {
    const Case problem = make_case(kernel_named(kernel), inputs);
    Trial trial(problem, *problem.kernel->find(GetParam(), variant), {});
    trial.run();
    return trial.outputs().begin()->second;
  }

  static void expect_every_variant_to_pass(const Case& problem) {
    Judge judge(problem);
    for (const Variant* variant : variants_of(problem)) {
      const Check check = judge.check(*variant, {});
      EXPECT_TRUE(check.is_right()) << check.name() << ": " << check.message;
    }
  }
};

inline std::string backend_name(const ::testing::TestParamInfo<Backend>& info) {
  return name_of(info.param);
}

}  // namespace kassay::testing
