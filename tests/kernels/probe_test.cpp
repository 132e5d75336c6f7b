#include <gmock/gmock.h>

#include "bench/timing/sampler.hpp"
#include "kassay/emulator.hpp"

namespace kassay::testing {
namespace {

TEST(ColdCache, OnAGpuComesFromReadingTwiceItsSize) {
  Probe& probe = probe_of(Backend::emulated);
  std::vector<emulator::Launch> launches;
  emulator::observe_launches([&](const emulator::Launch& launch) { launches.push_back(launch); });
  probe.evict({});
  device_of(Backend::emulated).synchronize();
  emulator::observe_launches({});

  ASSERT_EQ(launches.size(), 1);
  static_assert(static_cast<int>(Traffic::read) == 0);
  EXPECT_THAT(launches[0].signature, ::testing::HasSubstr("stream_kernel<(kassay::Traffic)0>"));
  constexpr std::size_t bytes_per_thread = 64;
  EXPECT_GE(launches[0].blocks * launches[0].threads_per_block * bytes_per_thread,
            2 * probe.cache_bytes());
}

}  // namespace
}  // namespace kassay::testing
