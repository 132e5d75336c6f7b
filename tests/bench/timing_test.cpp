// The sampler, on a device whose clock the test sets.
#include <thread>

#include "bench/report/verdict.hpp"
#include "bench/timing/sweep.hpp"
#include "harness/support/errors.hpp"
#include "kassay/emulator.hpp"
#include "tests/support/scratch.hpp"

namespace kassay::testing {
namespace {

/// Logs a letter for each thing that it is asked to do.
class Script : public Probe {
 public:
  Script() {
    emulator::set_clock([this](const emulator::Launch& /*launch*/) { return next_seconds_; });
  }
  ~Script() override { emulator::set_clock({}); }

  Sampler sampler(const std::function<double()>& seconds, bool restores = false) {
    Work work{[this, seconds] { spend('w', seconds()); }};
    if (restores) work.restore = [this] { spend('r', 100); };
    Sampler made(device_of(Backend::emulated), *this, work);
    log.clear();
    return made;
  }

  std::size_t cache_bytes() override { return 0; }
  void evict(const std::vector<std::span<std::byte>>& /*arrays*/) override { spend('e', 100); }
  void hold() override { spend('[', 100); }
  void release() override { log += ']'; }
  bool hold_expired() override { return work_waits; }
  void pace(int /*threads*/) override { spend('p', 1); }
  double pace_limit(int /*threads*/) override { return 1.5; }
  double stolen_share() override { return stolen; }
  void idle(int /*threads*/) override { spend('i', 1); }
  int loops(Traffic /*traffic*/) override { return 3; }
  /// The second loop is the fastest, and any is twice as fast on memory that was not evicted.
  void stream(Traffic /*traffic*/, int loop, std::span<std::byte> /*memory*/,
              int /*threads*/) override {
    spend('s', (loop == 1 ? 4.0 : 8.0) / (log.ends_with("e[") ? 1 : 2));
  }
  double compute(int /*threads*/) override {
    spend('c', 2);
    return 6;
  }

  std::string log;
  bool work_waits = false;
  double stolen = 0;

 private:
  void spend(char letter, double seconds) {
    log += letter;
    next_seconds_ = seconds;
    probe_of(Backend::emulated).idle(1);
  }

  double next_seconds_ = 0;
};

TEST(Sampler, KeepsRestoringEvictingAndHoldingOutOfTheTime) {
  Script script;
  Sampler sampler = script.sampler([] { return 2; }, true);
  EXPECT_THAT(sampler.take(Cache::cold, 0, 2).seconds, ::testing::ElementsAre(2, 2));
  EXPECT_THAT(sampler.take(Cache::warm, 0, 1).seconds, ::testing::ElementsAre(2));
  EXPECT_EQ(script.log, "re[wp]re[wp]r[wp]");
}

TEST(Sampler, RunsShortWorkBackToBackOnlyWhenWarm) {
  Script script;
  double seconds = 1;
  Sampler sampler = script.sampler([&] { return seconds; });
  seconds = 1e-5;
  EXPECT_NEAR(sampler.take(Cache::warm, 0, 1).seconds.at(0), 1e-5, 1e-9);
  sampler.take(Cache::cold, 0, 1);
  EXPECT_THAT(script.log, ::testing::EndsWith("[wwwwp]e[wp]"));
}

TEST(Sampler, StopsHoldingWorkThatWaitsForTheDeviceAndSaysSo) {
  Script script;
  script.work_waits = true;
  const Samples samples = script.sampler([] { return 2; }).take(Cache::warm, 0, 2);
  EXPECT_EQ(script.log, "[wp]wp]wp]");
  EXPECT_TRUE(samples.includes_launch_delay);
}

TEST(Sampler, StopsOnceTheSpreadIsSmallOrSteady) {
  Script script;
  const Samples even = script.sampler([] { return 2; }).take(Cache::warm, 3600, 2);
  EXPECT_EQ(even.stop, "settled");
  EXPECT_EQ(even.seconds.size(), 8);
  int calls = 0;
  const Samples uneven = script.sampler([&] { return 2 + ++calls % 2; }).take(Cache::warm, 3600, 2);
  EXPECT_EQ(uneven.stop, "steady");
  EXPECT_EQ(uneven.seconds.size(), 16);
  EXPECT_EQ(script.sampler([] { return 2; }).take(Cache::warm, 0, 3).stop, "time limit");
}

TEST(Sampler, RefusesWorkThatItsClockDoesNotSee) {
  Script script;
  const auto elsewhere = [] {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return 1e-6;
  };
  EXPECT_THAT(message_of<WrongResult>([&] { script.sampler(elsewhere); }),
              HasSubstr("outside the context's stream"));
}

TEST(Sampler, ReadsEachBlockSizeFromTheDevicesClock) {
  emulator::set_clock(
      [](const emulator::Launch& launch) { return static_cast<double>(launch.blocks); });
  const CatalogEntry& kernel = kernel_named("particles.push_position");
  const Case problem = generate_case(kernel, {{"N", 1000}}, 1);
  for (const auto& [block, blocks] : {std::pair{48, 21}, {256, 4}, {1024, 1}}) {
    Trial trial(problem, *kernel.find(Backend::emulated), {.tuning = {{"block", block}}});
    // The emulator runs the hold at once, so that times out as it would on work that waits.
    const Samples samples =
        Sampler(trial.device(), probe_of(Backend::emulated), {[&] { trial.run(); }})
            .take(Cache::cold, 0, 1);
    EXPECT_THAT(samples.seconds, ::testing::ElementsAre(blocks));
    EXPECT_TRUE(samples.includes_launch_delay);
  }
  emulator::set_clock({});
}

TEST(Ceilings, AreThoseOfTheFastestLoopWithAColdCache) {
  Script script;
  const Ceilings ceilings = measure_ceilings(device_of(Backend::emulated), script, 1, {40, 400});
  EXPECT_EQ(ceilings.by_size.at(40).read, 10);
  EXPECT_EQ(ceilings.memory().copy, 100);
  EXPECT_EQ(ceilings.memory().update, 200);
  EXPECT_EQ(ceilings.flops_per_second, 3);
}

TEST(Estimate, CountsThrottledSamplesAndDropsThemUnlessTooFewAreLeft) {
  const Estimate some =
      estimate({{{1, 1, 9, 9, 1, 1, 9, 9, 1}, {1, 1, 2, 2, 1, 1, 2, 2, 1.3}}}, 1.5);
  EXPECT_EQ(some.throttled, 4);
  EXPECT_EQ(some.time.count, 5);
  EXPECT_EQ(some.time.upper_quartile, 1);
  EXPECT_FALSE(some.is_throttled);

  Script script;
  script.stolen = 0.5;
  const Estimate all = estimate({script.sampler([] { return 2; }).take(Cache::warm, 0, 6)}, 1.5);
  EXPECT_EQ(all.throttled, 6);
  EXPECT_EQ(all.time.median, 2);
  EXPECT_TRUE(all.is_throttled);
}

TEST(Estimate, SeesNoiseBetweenRoundsThatEachAreSteady) {
  const Samples fast{{2, 2, 2}, {1, 1, 1}}, slow{{3, 3, 3}, {1, 1, 1}};
  EXPECT_EQ(estimate({fast, fast}, 1).noise, 0);
  EXPECT_EQ(estimate({slow, fast, slow}, 1).noise, 0.5);
}

TEST(Sweep, AQuickOneHasTwoSizesAndTheUsualBlocks) {
  const Selection selection{
      .patterns = {"array.copy"}, .backends = {Backend::emulated}, .variant = "baseline"};
  std::set<std::string> inputs, tunings;
  for (const Row& row : plan_sweep(selection, true).rows) {
    inputs.insert(row.input());
    tunings.insert(describe(row.config));
  }
  EXPECT_EQ(inputs.size(), 2);
  EXPECT_THAT(tunings, ::testing::UnorderedElementsAre("block:64", "block:128", "block:256",
                                                       "block:512", "block:1024"));
}

TEST(Summary, HasTheMedianAndQuartiles) {
  const Summary summary = summarise({5, 1, 4, 2, 3});
  EXPECT_EQ(summary.median, 3);
  EXPECT_EQ(summary.lower_quartile, 2);
  EXPECT_EQ(summary.upper_quartile, 4);
}

TEST(Verdict, WeighsTheChangeAgainstTheNoiseOfBothRuns) {
  const auto verdict = [](double seconds, double old_noise, double noise) {
    return name_of(Change::between(1, old_noise, seconds, noise).against(0.1));
  };
  EXPECT_EQ(verdict(1.3, 0.02, 0.02), "slower");
  EXPECT_EQ(verdict(0.7, 0.02, 0.02), "faster");
  EXPECT_EQ(verdict(1.03, 0.02, 0.02), "same");
  EXPECT_EQ(verdict(1.3, 0.2, 0), "cannot tell");
  EXPECT_EQ(verdict(1.3, 0, 0.2), "cannot tell");
  EXPECT_EQ(verdict(1, 0.2, 0.2), "cannot tell");
}

}  // namespace
}  // namespace kassay::testing
