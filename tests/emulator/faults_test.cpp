// Each planted fault must be found, as the right kind and at the line that is marked with its name.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <regex>
#include <string>

#include "tests/emulator/emulated.hpp"
#include "tests/faults/accumulate.hpp"
#include "tests/support/paths.hpp"

namespace kassay::testing {
namespace {

using emulator::Kind;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

struct Planted {
  std::string name;
  Kind kind;
  std::string detail;       ///< Part of the message.
  std::string mark = name;  ///< What its lines are marked with.
};

const Planted planted[] = {
    {"global_overrun", Kind::overrun,
     "overrun in kernel fill_one_too_many, block (1, 0, 0), thread (2, 0, 0):\n"
     "  write of 8 bytes at offset 80 of buffer 'x' (80 bytes)"},
    {"global_underrun", Kind::overrun, "read of 8 bytes at offset -8 of buffer 'in'"},
    {"overrun_in_view", Kind::overrun, "offset 32"},
    {"overrun_by_returned_struct", Kind::overrun, "offset 48"},
    {"static_shared_overrun", Kind::overrun, "offset 256 of shared memory 'tile' (256 bytes)"},
    {"dynamic_shared_overrun", Kind::overrun, "'extern __shared__' (248 bytes)"},
    {"shared_row_overrun", Kind::overrun, "index 8 is outside an array of type 'double [8]'"},
    {"local_array_overrun", Kind::overrun, "index -1"},
    {"overrun_in_memcpy", Kind::overrun, "write of 16 bytes"},
    {"overrun_in_memset", Kind::overrun, "write of 16 bytes"},
    {"overrun_in_std_copy", Kind::overrun, "write of 24 bytes"},
    {"overrun_in_sincos", Kind::overrun, "offset 8"},
    {"overrun_in_atomic", Kind::overrun, "atomic update of 4 bytes at offset 16"},
    {"overrun_of_unnamed_buffer", Kind::overrun, "(4 bytes, allocated at "},
    {"use_after_free", Kind::use_after_free, "freed buffer 'gone'"},
    {"misaligned_vector", Kind::misaligned_access, "offset 8 of 'array' is not aligned to 16"},
    {"failed_assertion", Kind::failed_assertion, "threadIdx.x < 3"},
    {"signed_overflow", Kind::signed_overflow, "2 * 1073741824 does not fit in 'int'"},

    {"race_across_blocks", Kind::race, "with the write by block (1, 0, 0), thread (3, 0, 0)"},
    {"missing_syncthreads", Kind::race, "shared memory 'value'"},
    {"missing_syncwarp", Kind::race, "shared memory 'tile'"},
    {"syncwarp_with_too_few_lanes", Kind::race, "thread (16, 0, 0)"},
    {"syncwarp_across_warps", Kind::race, "thread (32, 0, 0)"},
    {"missing_second_barrier", Kind::race, "shared memory 'tile'"},
    {"plain_add", Kind::race, "with the write"},
    {"plain_add_against_atomic", Kind::race, "with the atomic update"},
    {"atomic_against_clearing", Kind::race, "with the write"},
    {"write_after_many_reads", Kind::race, "with the read"},
    {"race_on_one_byte", Kind::race, "offset 5"},
    {"race_on_device_variable", Kind::race, "'winner'"},
    {"race_in_shared_inline_function", Kind::race, "races.cu"},
    {"sync_of_a_tile", Kind::race, "'slots'"},
    {"block_reduce_reused", Kind::race, "'storage'"},
    {"block_scan_reused", Kind::race, "'storage'"},
    {"warp_storage_shared", Kind::race, "'one'"},

    {"narrow_atomic_first", Kind::race, "with the block-scoped atomic update", "scope"},
    {"narrow_atomic_last", Kind::race, "block-scoped atomic update of 4 bytes", "scope"},
    {"missing_acquire", Kind::race, "block (2, 0, 0)", "unacquired"},
    {"acquire_too_early", Kind::race, "block (2, 0, 0)", "unacquired"},
    {"acquire_too_narrow", Kind::race, "block (2, 0, 0)", "unacquired"},
    {"acquire_of_another_flag", Kind::race, "block (2, 0, 0)", "unacquired"},
    {"lock_unacquired_first", Kind::race, "with the write by block (0", "unfenced_lock"},
    {"lock_unacquired_last", Kind::race, "with the write by block (0", "unfenced_lock"},
    {"lock_unreleased", Kind::race, "with the write by block (0", "unfenced_lock"},
    {"odd_store_first", Kind::race, "thread (1, 0, 0):", "odd_store"},
    {"odd_store_last", Kind::race, "thread (39, 0, 0):", "odd_store"},
    {"store_after_agreeing", Kind::race, "with the write by block (0"},
    {"read_before_agreeing", Kind::race, "with the read"},
    {"result_read_among_swaps", Kind::race, "thread (2, 0, 0):"},
    {"ldg_of_own_write", Kind::race, "through __ldg"},
    {"aliased_restrict", Kind::race,
     "offset 4 of buffer 'array' (12 bytes) through a __restrict__"},

    {"uninitialised_global", Kind::uninitialised_read, "offset 0 of buffer 'fresh'"},
    {"uninitialised_after_copy", Kind::uninitialised_read, "offset 24 of buffer 'target'"},
    {"uninitialised_shared", Kind::uninitialised_read, "block (1, 0, 0)"},
    {"uninitialised_atomic", Kind::uninitialised_read, "atomic update"},

    {"divergent_barrier", Kind::barrier_misuse, "thread (16, 0, 0)"},
    {"absent_lane", Kind::barrier_misuse, "names lane 31"},
    {"caller_outside_mask", Kind::barrier_misuse, "calling lane, 16"},
    {"odd_shuffle_width", Kind::barrier_misuse, "width 3"},

    {"empty_grid", Kind::illegal_launch, "kernel idle:\n  the grid is 0 x 1 x 1"},
    {"tall_grid", Kind::illegal_launch, "65535"},
    {"large_block", Kind::illegal_launch, "1056 threads"},
    {"deep_block", Kind::illegal_launch, "1 x 1 x 65"},
    {"block_beyond_launch_bounds", Kind::illegal_launch, "limit is 128"},
    {"much_dynamic_shared_memory", Kind::illegal_launch, "49153 bytes"},
    {"much_shared_memory_in_all", Kind::illegal_launch, "50176 bytes"},
    {"launch_on_destroyed_stream", Kind::invalid_call, "stream"},

    {"host_dereference", Kind::host_access, "offset 8 of buffer 'x'"},
    {"wrong_copy_direction", Kind::invalid_call, "the source is device buffer 'x'"},
    {"long_copy", Kind::overrun, "target of 24 bytes at offset 0 of buffer 'x' (16 bytes)"},
    {"long_2d_copy", Kind::overrun, "'x'"},
    {"overlapping_copy", Kind::invalid_call, "overlap"},
    {"long_memset", Kind::overrun, "'x'"},
    {"double_free", Kind::use_after_free, "'x' is freed twice"},
    {"free_of_interior", Kind::invalid_call, "not the start"},
    {"short_fft_output", Kind::overrun, "output of 128 bytes"},
    {"gemm_onto_uninitialised", Kind::uninitialised_read, "matrix C"},
    {"sort_in_place", Kind::race, "DeviceRadixSortOnesweepKernel"},
    {"scan_of_host_memory", Kind::host_pointer, "DeviceScanKernel"},

    {"missing_event_wait", Kind::race, "with the write by kernel produce in stream", "race_on_x"},
    {"event_recorded_too_early", Kind::race, "nothing makes stream", "race_on_x"},
    {"wait_for_the_wrong_stream", Kind::race, "nothing makes the default stream wait", "race_on_x"},
    {"branches_of_a_graph", Kind::race, "in a branch of a graph", "race_on_x"},
    {"memset_in_default_stream", Kind::race, "by cudaMemset in the default stream"},
    {"staged_copy", Kind::race, "by cudaMemcpy in the default stream"},
    {"query_ignored", Kind::race, "nothing makes the default stream wait", "race_on_x"},
    {"allocation_in_other_stream", Kind::race, "by cudaMallocAsync in stream"},
    {"blocking_copy_too_early", Kind::race, "source of 8 bytes at offset 0 of buffer 'x'"},
    {"host_read_too_early", Kind::race, "the host has not waited"},
    {"host_write_too_early", Kind::race, "with the read by cudaMemcpyAsync"},
    {"handle_left_behind", Kind::race, "matrix A"},
    {"plan_in_two_streams", Kind::race, "work area"},
    {"capture_of_default_stream", Kind::capture_misuse, "legacy default stream"},
    {"wait_in_capture", Kind::capture_misuse, "nothing in it runs"},
    {"device_wait_in_capture", Kind::capture_misuse, "cudaDeviceSynchronize"},
    {"allocation_in_capture", Kind::capture_misuse, "allocates"},
    {"plan_in_capture", Kind::capture_misuse, "allocates"},
    {"legacy_in_capture", Kind::capture_misuse, "a blocking stream"},
    {"outside_event_in_capture", Kind::capture_misuse, "outside"},
    {"fork_without_join", Kind::capture_misuse, "kernel produce is in a stream that was forked"},
    {"graph_outlives_buffer", Kind::use_after_free, "cudaMemset, in a graph"},
    {"missing_fence", Kind::race, "block (0, 0, 0)", "unfenced"},
    {"fence_too_early", Kind::race, "block (0, 0, 0)", "unfenced"},
    {"fence_too_narrow", Kind::race, "block (0, 0, 0)", "unfenced"},
    {"spin_on_absent_block", Kind::deadlock, "while block (1, 0, 0), thread (0, 0, 0) spins",
     "absent"},
    {"endless_loop_with_barrier", Kind::endless_block, "KASSAY_BLOCK_SECONDS"},
};

std::string source_line(const std::string& file, int number) {
  std::ifstream source(shared_file("tests/faults") / std::filesystem::path(file).filename());
  std::string line;
  while (number-- > 0) std::getline(source, line);
  return line;
}

/// The text of every line that a message names.
std::string lines_named_in(const std::string& message) {
  const std::regex place(R"((?:at|from) (/.*):(\d+))");
  std::string lines;
  for (std::sregex_iterator match(message.begin(), message.end(), place), end; match != end;
       ++match) {
    lines += source_line((*match)[1], std::stoi((*match)[2])) + '\n';
  }
  return lines;
}

class PlantedFault : public ::testing::TestWithParam<Planted> {};

TEST_P(PlantedFault, IsFoundAtItsLine) {
  const auto& [name, kind, detail, mark] = GetParam();
  emulator::set_block_seconds(kind == Kind::endless_block ? 0.1 : 0);
  emulated("kassay::faults::" + name)();
  const auto finding = emulator::take_finding();
  ASSERT_TRUE(finding);
  SCOPED_TRACE(finding->message);
  EXPECT_EQ(finding->kind, kind);
  EXPECT_THAT(finding->message, HasSubstr(detail));
  EXPECT_THAT(source_line(finding->file, finding->line), ContainsRegex("fault: " + mark + "(,|$)"));
  if (kind == Kind::race || finding->message.find("waits") != std::string::npos ||
      finding->message.find("allocated at") != std::string::npos) {
    EXPECT_THAT(lines_named_in(finding->message), HasSubstr("other: " + mark));
  }
}

INSTANTIATE_TEST_SUITE_P(Emulator, PlantedFault, ::testing::ValuesIn(planted),
                         [](const auto& info) { return info.param.name; });

TEST(Launch, GoesOnAfterAFindingAndGivesEachPlaceOnce) {
  emulated("kassay::faults::overrun_and_then_race")();
  const auto finding = emulator::take_finding();
  ASSERT_TRUE(finding);
  EXPECT_EQ(finding->kind, Kind::overrun);
  EXPECT_EQ(finding->count, 8);
  ASSERT_EQ(finding->later.size(), 1);
  EXPECT_EQ(finding->later[0].kind, Kind::race);
  EXPECT_THAT(describe(*finding), ContainsRegex("Found 8 times.*race in kernel"));
  EXPECT_FALSE(emulator::take_finding());
}

TEST(HostPointer, IsFoundBeforeTheKernelWritesThroughIt) {
  double host = 0;
  emulated<void(double*)>("kassay::faults::host_pointer_in_struct")(&host);
  const auto finding = emulator::take_finding();
  ASSERT_TRUE(finding);
  EXPECT_EQ(finding->kind, Kind::host_pointer);
  EXPECT_THAT(source_line(finding->file, finding->line),
              HasSubstr("fault: host_pointer_in_struct"));
  EXPECT_EQ(host, 0);
}

TEST(SharedInlineFunction, HasAnOrdinaryCopyInThisProgram) {
  double total = 1;
  faults::accumulate(&total, 2);
  EXPECT_EQ(total, 3);
}

}  // namespace
}  // namespace kassay::testing
