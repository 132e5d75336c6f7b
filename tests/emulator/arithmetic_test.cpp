// Conversions, overflow and fused multiply-adds in device code.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <climits>
#include <cmath>
#include <vector>

#include "tests/emulator/emulated.hpp"

namespace kassay::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Result = emulator::IndexProbe::Result;

class Arithmetic : public ::testing::Test {
  void TearDown() override {
    emulator::set_variation(0);
    if (const auto finding = emulator::take_finding()) ADD_FAILURE() << finding->message;
  }
};

TEST_F(Arithmetic, ARealOutOfRangeSaturates) {
  using Convert = std::vector<long long>(const std::vector<double>&);
  for (const unsigned variation : {0, 4}) {
    emulator::set_variation(variation);
    for (auto* const convert : {emulated<Convert>("kassay::programs::integers_of_doubles"),
                                emulated<Convert>("kassay::programs::integers_of_floats")}) {
      EXPECT_THAT(convert({-2.5, 0x1p31, -0x1p40}),
                  ElementsAre(-2, -2, INT_MAX, 1LL << 31, INT_MIN, -(1LL << 40)));
      EXPECT_THAT(convert({0x1p63, -INFINITY}),
                  ElementsAre(INT_MAX, LLONG_MAX, INT_MIN, LLONG_MIN));
    }
    EXPECT_THAT(emulated<Convert>("kassay::programs::integers_of_doubles")({NAN}),
                ElementsAre(INT_MIN, LLONG_MIN));
    EXPECT_THAT(emulated<Convert>("kassay::programs::integers_of_floats")({NAN}),
                ElementsAre(0, LLONG_MIN));
  }
}

TEST_F(Arithmetic, TheVariationChoosesWhichKernelsFuse) {
  const auto errors = [](unsigned variation) {
    emulator::set_variation(variation);
    return emulated<std::vector<double>()>("kassay::programs::rounding_errors")();
  };
  constexpr double error = 0x1p-60;
  EXPECT_THAT(errors(3), ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(errors(4), ElementsAre(error, error, 0, 0));
  EXPECT_THAT(errors(5), ElementsAre(error, 0, 0, 0));
  EXPECT_THAT(errors(6), ElementsAre(0, error, 0, 0));
}

TEST_F(Arithmetic, UnusedLanesAndAtomicsMayWrap) {
  const auto sum = emulated<int(int, int)>("kassay::programs::sum_of_one_large_value");
  EXPECT_EQ(sum(1 << 30, 1 << 30), INT_MIN);
}

TEST_F(Arithmetic, AProbeFindsAProductThatWraps) {
  const auto probe = [](bool is_wide) {
    return emulator::probe_index_width([=] {
      emulated<void(int, bool)>("kassay::programs::clear_by_signed_product")(1 << 16, is_wide);
    });
  };
  const emulator::IndexProbe narrow = probe(false);
  EXPECT_EQ(narrow.result, Result::wraps);
  EXPECT_THAT(narrow.message, HasSubstr("does not fit in 'int'"));
  EXPECT_EQ(probe(true).result, Result::sound);
}

TEST_F(Arithmetic, AProbeFindsAnUnsignedProductThatTurnsNegative) {
  const emulator::IndexProbe probe = emulator::probe_index_width(
      [] { emulated<void(int)>("kassay::programs::clear_by_unsigned_product")(65600); });
  EXPECT_EQ(probe.result, Result::wraps);
  EXPECT_THAT(probe.message, HasSubstr("uses a negative index"));
}

}  // namespace
}  // namespace kassay::testing
