#include "tests/emulator/language.hpp"

#include <algorithm>
#include <numeric>

#include "tests/emulator/both_devices.hpp"

namespace kassay::testing {
namespace {

using programs::Values;
using Language = OnBothDevices;

Values counting(int count) {
  Values values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST_P(Language, TreeReduction) {
  EXPECT_EQ(PROGRAM(block_sums)(counting(10), 4), (Values{6, 22, 17}));
  EXPECT_EQ(PROGRAM(block_sums)(counting(1025), 1024), (Values{1023 * 512, 1024}));
}

TEST_P(Language, SharedTileIsNotCopiedIntoALambda) {
  Values transposed(256);
  for (int i = 0; i < 256; ++i) transposed[i % 16 * 16 + i / 16] = i;
  EXPECT_EQ(PROGRAM(transpose)(counting(256), 16), transposed);
}

TEST_P(Language, DynamicSharedMemoryBeyondTheDefaultLimit) {
  const Values values = counting(10000);
  EXPECT_EQ(PROGRAM(reverse_in_dynamic_shared)(values), Values(values.rbegin(), values.rend()));
}

TEST_P(Language, ThreeDimensionalIndices) { EXPECT_EQ(PROGRAM(flat_indices)(), counting(720)); }

TEST_P(Language, NeighbouringBytesDoNotRace) {
  EXPECT_EQ(PROGRAM(write_neighbouring_bytes)(), counting(5));
}

TEST_P(Language, BarrierDoesNotWaitForEndedThreads) {
  EXPECT_EQ(PROGRAM(exit_before_barrier)(), (Values{1, 0}));
}

TEST_P(Language, BarrierVotes) { EXPECT_EQ(PROGRAM(barrier_votes)(), (Values{16, 1, 0, 1})); }

TEST_P(Language, LaunchForms) { EXPECT_EQ(PROGRAM(launch_forms)(), (Values{5, 3, 2, 8})); }

TEST_P(Language, ConstantsAndDeviceVariables) {
  EXPECT_EQ(PROGRAM(read_constants)(), (Values{1, 4, 20, 8, 6, 7}));
}

TEST_P(Language, Maths) { EXPECT_EQ(PROGRAM(maths)(), (Values{0, 1, -1, 0, 2, 4, 1, 3, 54})); }

TEST_P(Language, Atomics) {
  EXPECT_EQ(PROGRAM(atomics)(), (Values{50, -100, 99, -99, 15, 4, 1, 2, 9}));
}

TEST_P(Language, ShufflesStayInTheirSegment) {
  EXPECT_EQ(PROGRAM(shuffles)(9), (Values{11, 9, 11, 12}));
  EXPECT_EQ(PROGRAM(shuffles)(22), (Values{19, 20, 22, 19}));
}

TEST_P(Language, WarpVotesKeepToTheirMask) {
  EXPECT_EQ(PROGRAM(warp_votes)(), (Values{0x202, 0, 1, 0xF, 0x3FF}));
}

TEST_P(Language, SyncwarpOrderIsTransitive) {
  EXPECT_EQ(PROGRAM(relay_through_syncwarps)(), Values{7});
}

TEST_P(Language, CooperativeGroups) {
  EXPECT_EQ(PROGRAM(group_results)(0), (Values{64, 120, 28, 496, 7, 1, 0, 1, 0x22, 0, 31}));
  EXPECT_EQ(PROGRAM(group_results)(48), (Values{0, 888, 412, 1520, 55, 9, 32, 49, 0x22, 12, 63}));
}

TEST_P(Language, CoalescedThreadsShareAnAtomic) {
  Values kept = PROGRAM(compact_multiples)(13);
  std::ranges::sort(kept);
  EXPECT_EQ(kept, (Values{0, 13, 26, 39, 52, 65, 78}));
}

TEST_P(Language, CubBlockCollectives) {
  EXPECT_EQ(PROGRAM(cub_block_results)(0), (Values{216, 34, 1, 216, 0, -1, 1072}));
  EXPECT_EQ(PROGRAM(cub_block_results)(70), (Values{216, 34, 211, 216, 2485, 6, 1142}));
}

TEST_P(Language, CubWarpCollectives) {
  EXPECT_EQ(PROGRAM(cub_warp_results)(), (Values{147, 6, 8, 16}));
}

TEST_P(Language, FencesAndFlagsOrderBlocks) {
  EXPECT_EQ(PROGRAM(hand_overs)(), (Values{400, 400, 120, 0, 1, 2, 3}));
}

TEST_P(Language, ThreadsMayStoreTheSameValue) {
  EXPECT_EQ(PROGRAM(same_value_stores)(), (Values{9, 1, 2}));
}

TEST_P(Language, APlainReadMayGuessForASwap) {
  EXPECT_EQ(PROGRAM(largest_by_swapping)(), (Values{141}));
}

TEST_P(Language, AtomicsOfAnyScopeMixInABlock) {
  EXPECT_EQ(PROGRAM(scoped_counts)(), (Values{60, 60, 80}));
}

TEST_P(Language, OrderPassesAlongAChainOfFlags) {
  EXPECT_EQ(PROGRAM(relayed_message)(), (Values{7, 7}));
}

TEST_P(Language, ReadsPastTheCacheNeedNoAcquireFence) {
  EXPECT_EQ(PROGRAM(sum_with_no_acquire_fence)(), (Values{6, 2, 3}));
}

TEST_P(Language, RestrictedPointersMayShareABuffer) {
  EXPECT_EQ(PROGRAM(restricted_halves)(), (Values{0, 2, 5, 6}));
}

TEST_P(Language, FloatMaths) {
  EXPECT_EQ(PROGRAM(float_maths)(), (Values{1, 1, 2, 2, -2, 1, 2, -1, 0.5, -1, 1, 4}));
}

TEST_P(Language, PaddingStaticsManagedMemoryAndDeviceBranches) {
  EXPECT_EQ(PROGRAM(odd_memory)(), Values{118});
}

INSTANTIATE_ON_BOTH_DEVICES(Language);

}  // namespace
}  // namespace kassay::testing
