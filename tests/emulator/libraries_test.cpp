#include <cmath>
#include <limits>
#include <numbers>

#include "tests/emulator/both_devices.hpp"

namespace kassay::testing {
namespace {

using programs::Complexes;
using programs::Values;
using Integers = std::vector<int>;
using Libraries = OnBothDevices;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

Complexes signal(int count) {
  Complexes values;
  for (int i = 0; i < count; ++i) values.emplace_back(std::sin(i * i), std::cos(3 * i));
  return values;
}

/// The unnormalised direct sum along one axis of a dense array.
Complexes direct_sum(const Complexes& input, int length, int stride, int sign) {
  Complexes output(input.size());
  for (int i = 0; i < std::ssize(input); ++i) {
    const int k = i / stride % length;
    for (int x = 0; x < length; ++x) {
      const double angle = sign * 2 * std::numbers::pi * k * x / length;
      output[i] += input[i + (x - k) * stride] * std::polar(1.0, angle);
    }
  }
  return output;
}

void expect_close(const Complexes& actual, const Complexes& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    EXPECT_LT(std::abs(actual[i] - expected[i]), 1e-12) << "element " << i;
  }
}

TEST_P(Libraries, PitchedCopy) {
  EXPECT_EQ(PROGRAM(copy_columns)({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}),
            (Values{1, 2, 5, 6, 9, 0}));
}

TEST_P(Libraries, StreamsAndEventsOrderWork) { EXPECT_EQ(PROGRAM(add_in_ordered_streams)(), 127); }

TEST_P(Libraries, AGraphRunsOnlyWhenLaunchedWithTheArgumentsItCaptured) {
  EXPECT_EQ(PROGRAM(replay_graph)(), (Values{0, 2, 12, 1}));
}

TEST_P(Libraries, LibraryCallsCanBeCaptured) {
  EXPECT_EQ(PROGRAM(libraries_in_graph)(), (Values{4, 6, -2, -2, 120}));
}

TEST_P(Libraries, KernelReportsItsLaunchBounds) {
  EXPECT_EQ(PROGRAM(threads_allowed_by_launch_bounds)(), 96);
}

TEST_P(Libraries, StridedFftMatchesTheDirectSumInEachDirection) {
  for (const int sign : {-1, 1}) {
    for (const bool in_place : {false, true}) {
      expect_close(PROGRAM(fft)({{5}, true, 3, 1, 3, sign, in_place}, signal(15)),
                   direct_sum(signal(15), 5, 3, sign));
    }
  }
}

TEST_P(Libraries, FftWithoutEmbeddingIgnoresStrides) {
  expect_close(PROGRAM(fft)({{5}, false, 3, 1, 3, -1, false}, signal(15)),
               direct_sum(signal(15), 5, 1, -1));
}

TEST_P(Libraries, FftOfHigherRankIsRowMajor) {
  const Complexes planes = direct_sum(direct_sum(signal(60), 5, 1, -1), 4, 5, -1);
  expect_close(PROGRAM(fft)({{4, 5}, true, 1, 20, 3, -1, true}, signal(60)), planes);
  expect_close(PROGRAM(fft)({{3, 4, 5}, false, 1, 0, 1, -1, false}, signal(60)),
               direct_sum(planes, 3, 20, -1));
}

TEST_P(Libraries, GemmIsColumnMajorAndSkipsPadding) {
  const Values a{1, 2, nan, 3, 4, nan}, b{1, 10};
  EXPECT_EQ(PROGRAM(gemm)({false, 2, 1, 2, 3, 2, 2, 1}, a, b, {1, 1}), (Values{63, 85}));
  EXPECT_EQ(PROGRAM(gemm)({true, 2, 1, 2, 3, 2, 2, 1}, a, b, {1, 1}), (Values{43, 87}));
}

TEST_P(Libraries, GemmWithZeroBetaOverwritesNaN) {
  EXPECT_EQ(PROGRAM(gemm)({false, 1, 1, 1, 1, 1, 1, 0}, {3}, {5}, {nan}), Values{30});
  EXPECT_EQ(PROGRAM(gemm)({false, 1, 1, 0, 1, 1, 1, 0}, {3}, {5}, {nan}), Values{0});
}

TEST_P(Libraries, GemmRefusesASmallLeadingDimension) {
  EXPECT_EQ(PROGRAM(gemm)({true, 1, 1, 2, 1, 2, 1, 0}, {1, 1}, {1, 1}, {0}), Values());
  EXPECT_EQ(PROGRAM(gemm)({false, 0, 1, 1, 0, 1, 1, 0}, {1}, {1}, {0}), Values());
}

TEST_P(Libraries, BatchedGemm) {
  EXPECT_EQ(PROGRAM(gemm)({false, 1, 1, 2, 1, 2, 1, 0, 2}, {1, 2, 3, 4}, {1, 10}, {nan, nan}),
            (Values{42, 86}));
}

TEST_P(Libraries, SortIsStableAndUsesOnlyTheGivenBits) {
  EXPECT_EQ(PROGRAM(sort_order)({3, -1, 3, 0}, 0, 32), (Integers{1, 3, 0, 2}));
  EXPECT_EQ(PROGRAM(sort_order)({0b0111, 0b1001, 0b0110, 0b0010}, 1, 3), (Integers{1, 3, 0, 2}));
  EXPECT_EQ(PROGRAM(sort_order_of_reals)({0.0, -1, -0.0, -2, 0.5}), (Integers{3, 1, 0, 2, 4}));
  EXPECT_EQ(PROGRAM(sort_order)({}, 0, 32), Integers());
}

TEST_P(Libraries, PrefixSumsInPlace) {
  EXPECT_EQ(PROGRAM(prefix_sum)({1, 2, 3}, true), (Integers{1, 3, 6}));
  EXPECT_EQ(PROGRAM(prefix_sum)({1, 2, 3}, false), (Integers{0, 1, 3}));
}

INSTANTIATE_ON_BOTH_DEVICES(Libraries);

}  // namespace
}  // namespace kassay::testing
