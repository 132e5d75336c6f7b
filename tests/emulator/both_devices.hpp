// Runs a test on the emulator, and again on a GPU if there is one.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "tests/emulator/emulated.hpp"
#include "tests/emulator/libraries.hpp"
#include "tests/support/skips.hpp"

// The copy of a function of kassay::programs for the device under test.
#define EMULATED(name) emulated<decltype(programs::name)>("kassay::programs::" #name)
#ifdef KASSAY_HAS_NVCC_COPY
#define PROGRAM(name) (GetParam() == "gpu" ? programs::name : EMULATED(name))
#define DEVICES "emulated", "gpu"
#else
#define PROGRAM(name) EMULATED(name)
#define DEVICES "emulated"
#endif

#define INSTANTIATE_ON_BOTH_DEVICES(Suite)                            \
  INSTANTIATE_TEST_SUITE_P(Device, Suite, ::testing::Values(DEVICES), \
                           [](const auto& info) { return info.param; })

namespace kassay::testing {

/// Its programs are correct, so any finding fails the test.
class OnBothDevices : public ::testing::TestWithParam<std::string> {
  void SetUp() override {
    if (GetParam() == "gpu" && !PROGRAM(has_device)())
      GTEST_SKIP() << no_gpu << "CUDA sees no device";
  }
  void TearDown() override {
    if (const auto finding = emulator::take_finding()) ADD_FAILURE() << finding->message;
  }
};

}  // namespace kassay::testing
