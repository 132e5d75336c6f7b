// The limits against which times are set, on devices that the tests make up.
#include <numeric>

#include "bench/timing/device_limits.hpp"
#include "tests/support/scratch.hpp"

namespace kassay::testing {
namespace {

using ::testing::ElementsAre;

/// A device with one speed for everything, at three sizes.
Ceilings at_speed(double speed) {
  const Bandwidths rates{.read = speed, .write = speed, .copy = speed, .update = speed};
  return {.by_size = {{10, rates}, {1000, rates}, {100000, rates}}, .flops_per_second = speed};
}

TEST(Roofline, NamesTheLimitThatBinds) {
  // It copies 8000 bytes, and reads as many more.
  const Demand permute =
      demand_of(generate_case(kernel_named("particles.permute"), {{"N", 1000}, {"reach", 1}}, 1));
  const Limit limit =
      limit_of(permute, {.by_size = {{1, {.read = 8000, .write = 1, .copy = 4000, .update = 1}}},
                         .flops_per_second = 1});
  EXPECT_EQ(limit.name(), "memory");
  EXPECT_DOUBLE_EQ(limit.seconds(), 1 + 4);
  Ceilings slow_arithmetic = at_speed(1e9);
  slow_arithmetic.flops_per_second = 1;
  const Case push = generate_case(kernel_named("particles.push_momentum"), {{"N", 1000}}, 1);
  EXPECT_EQ(limit_of(demand_of(push), slow_arithmetic).name(), "arithmetic");
}

TEST(Roofline, TakesTheBandwidthOfProblemsAboutAsLarge) {
  Ceilings ceilings = at_speed(1);
  ceilings.by_size[10].update = 3;
  ceilings.by_size[1000].update = 4;
  ceilings.by_size[100000].update = 2;
  const auto bandwidth = [&](double in_out, double moved) {
    return moved / limit_of({.in_out = in_out, .moved = moved}, ceilings).seconds();
  };
  EXPECT_DOUBLE_EQ(bandwidth(5, 10), 3);
  EXPECT_DOUBLE_EQ(bandwidth(500, 1000), 4);
  EXPECT_DOUBLE_EQ(bandwidth(5000, 10000), 4);
  EXPECT_DOUBLE_EQ(bandwidth(1e6, 2e6), 2);
  EXPECT_DOUBLE_EQ(bandwidth(1e6, 1000), 4) << "it touches only a little of its array";
}

TEST(Roofline, ChargesACopyOfPartOfAnArrayAsACopy) {
  const Ceilings ceilings{.by_size = {{1, {.read = 1, .write = 1, .copy = 2, .update = 1}}},
                          .flops_per_second = 1};
  EXPECT_DOUBLE_EQ(limit_of({.in = 1000, .out = 10, .moved = 20}, ceilings).seconds(), 10);
}

TEST(Roofline, ChargesALineOnlyForTheBladesThatItHas) {
  const Case lines =
      generate_case(kernel_named("cga.line_cost"), {{"B", 100}, {"lines", "random"}}, 1);
  const View<double, 2> first = lines.inputs.at("a").view<double, 2>();
  const auto is_zero = [](double value) { return value == 0; };
  ASSERT_TRUE(std::all_of(&first(0, 0), &first(0, 16), is_zero));
  ASSERT_TRUE(std::all_of(&first(0, 26), &first(1, 0), is_zero));
  EXPECT_EQ(demand_of(lines).moved, 100 * (10 + 10 + 1) * sizeof(double));
}

class LimitsOfARun : public ::testing::Test {
 protected:
  static constexpr Demand demand{.in = 100, .moved = 100};

  void time_a_round(int threads, double seconds, bool was_calm = true) {
    limits.review({.demand = demand, .threads = threads, .seconds = seconds, .was_calm = was_calm});
  }
  double limit_on(int threads) const { return limits.limit(demand, threads).seconds(); }

  /// What the probe would find just now, by the number of threads.
  std::map<int, double> speeds{{1, 10}, {2, 20}};
  std::vector<std::vector<std::size_t>> measured;
  DeviceLimits limits{[this](int threads, const std::vector<std::size_t>& sizes) {
    measured.push_back(sizes);
    return at_speed(speeds.at(threads));
  }};
};

TEST_F(LimitsOfARun, AreMeasuredAgainWhenAKernelBeatsThem) {
  limits.prepare(1);
  speeds[1] = 50;
  time_a_round(1, 11);
  EXPECT_EQ(limit_on(1), 10);
  time_a_round(1, 4);
  EXPECT_EQ(limit_on(1), 2);
  EXPECT_THAT(measured, ElementsAre(ElementsAre(), ElementsAre(10, 1000)));
}

TEST_F(LimitsOfARun, ComeFromTheProbeAtItsBestAndNeverFromAKernel) {
  limits.prepare(1);
  speeds[1] = 1;
  time_a_round(1, 4);
  EXPECT_EQ(measured.size(), 2);
  EXPECT_EQ(limit_on(1), 10);
}

TEST_F(LimitsOfARun, RecoverFromASlowStartThoughNoKernelComesNear) {
  limits.prepare(1);
  speeds[1] = 50;
  for (int round = 0; round < 100; ++round) time_a_round(1, 1000);
  EXPECT_EQ(limit_on(1), 2);
  EXPECT_LT(measured.size(), 10);
}

TEST_F(LimitsOfARun, AreUnknownOnSeveralThreadsUntilTheCoresAreFree) {
  speeds[2] = 1;
  limits.prepare(2);
  EXPECT_TRUE(limits.is_known(demand, 1));
  speeds[2] = 20;
  time_a_round(2, 6, false);
  EXPECT_FALSE(limits.is_known(demand, 2));
  time_a_round(2, 6);
  EXPECT_TRUE(limits.is_known(demand, 2));
  EXPECT_EQ(limit_on(2), 5);
}

TEST_F(LimitsOfARun, AreNoLowerOnSeveralThreadsThanOnOne) {
  speeds[2] = 9;
  limits.prepare(2);
  EXPECT_TRUE(limits.is_known(demand, 2));
  EXPECT_EQ(limit_on(2), 10);
}

TEST(Probe, ReallyMovesTheBytesThatItIsCreditedWith) {
  constexpr Index count = 1 << 18, bytes = count * sizeof(double);
  const auto expected = [](Traffic traffic, Index i) {
    const double before = i + 1;
    return traffic == Traffic::read     ? before
           : traffic == Traffic::update ? -before
           : traffic == Traffic::copy   ? i % (count / 2) + 1
                                        : 0;
  };
  for (const Backend backend : {Backend::cpu, Backend::emulated, Backend::cuda}) {
    if (!why_unavailable(backend).empty()) continue;
    Device& device = device_of(backend);
    Probe& probe = probe_of(backend);
    const Device::Memory memory = device.allocate(bytes);
    std::vector<double> values(count);
    for (const Traffic traffic : {Traffic::read, Traffic::write, Traffic::copy, Traffic::update}) {
      for (int loop = 0; loop < probe.loops(traffic); ++loop) {
        std::iota(values.begin(), values.end(), 1);
        device.upload(memory.get(), values.data(), bytes);
        probe.stream(traffic, loop, {memory.get(), bytes}, 3);
        probe.evict({{memory.get() + 1, bytes - 1}, {}});
        device.download(values.data(), memory.get(), bytes);
        Index wrong = 0;
        for (Index i = 0; i < count; ++i) wrong += values[i] != expected(traffic, i);
        EXPECT_EQ(wrong, 0) << name_of(backend) << ", loop " << loop;
      }
    }
  }
}

}  // namespace
}  // namespace kassay::testing
