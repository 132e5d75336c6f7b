// The emulator as ordinary code sees it, through its own CUDA headers.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "emulator/include/cuda_runtime.h"
#include "tests/emulator/emulated.hpp"

namespace kassay::border {
std::string ordinary_greeting() { return "hello"; }
}  // namespace kassay::border

namespace kassay::testing {
namespace {

using emulator::take_finding;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

void store_indices(int* out, int blocks, int threads) {
  emulated<void(int*, int, int)>("kassay::border::store_indices")(out, blocks, threads);
}

std::size_t free_memory() {
  std::size_t available = 0, total = 0;
  cudaMemGetInfo(&available, &total);
  return available;
}

template <class T>
T read(const T* device) {
  T value{};
  cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

class Runtime : public ::testing::Test {
 protected:
  Runtime() { cudaMalloc(&four, 4 * sizeof(int)); }
  ~Runtime() override {
    cudaFree(four);
    emulator::set_clock({});
    emulator::observe_launches({});
    emulator::set_thread_limit({});
    if (const auto finding = take_finding()) ADD_FAILURE() << finding->message;
  }

  int* four = nullptr;
};

TEST(FindFunction, IgnoresAbiTagsAndLinksToOrdinaryCode) {
  EXPECT_EQ(emulated<std::string()>("kassay::border::greet")(), "hello!");
}

TEST(FindFunction, LetsExceptionsOut) {
  EXPECT_THROW(emulated("kassay::border::fail")(), std::invalid_argument);
}

TEST(FindFunction, RefusesMissingAndOverloadedNames) {
  EXPECT_THAT([] { emulated("kassay::border::absent"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("is named kassay::border::absent")));
  EXPECT_THAT([] { emulated("kassay::border::overloaded"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("is overloaded")));
}

TEST_F(Runtime, AFindingIsStickyUntilTaken) {
  const std::size_t before = free_memory();
  int* one = nullptr;
  cudaMalloc(&one, sizeof(int));
  store_indices(one, 1, 2);
  EXPECT_EQ(cudaGetLastError(), cudaErrorIllegalAddress);
  EXPECT_EQ(cudaGetLastError(), cudaErrorIllegalAddress);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  store_indices(four, 1, 4);
  cudaFree(one);

  EXPECT_TRUE(take_finding());
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_EQ(free_memory(), before);
  EXPECT_EQ(read(four + 3), -1) << "the second launch ran";
  store_indices(four, 1, 4);
  EXPECT_EQ(read(four + 3), 3);
}

TEST_F(Runtime, AnOrdinaryErrorIsClearedByReadingIt) {
  void* huge = nullptr;
  EXPECT_EQ(cudaMalloc(&huge, free_memory() + 1), cudaErrorMemoryAllocation);
  EXPECT_STREQ(cudaGetErrorName(cudaPeekAtLastError()), "cudaErrorMemoryAllocation");
  EXPECT_STREQ(cudaGetErrorString(cudaGetLastError()), "out of memory");
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST_F(Runtime, RecycledMemoryIsAsGoodAsNew) {
  for (int round = 0; round < 200; ++round) {
    int* values = nullptr;
    const int count = round % 2 == 0 ? 2 + round : 10000 + round;
    cudaMalloc(&values, count * sizeof(int));
    EXPECT_EQ(read(values + 1), -1);
    store_indices(values, 1, 2);
    EXPECT_EQ(cudaFree(values), cudaSuccess);
  }
}

TEST_F(Runtime, KernelsMayUsePinnedMemory) {
  int* pinned = nullptr;
  cudaMallocHost(&pinned, 4 * sizeof(int));
  store_indices(pinned, 1, 4);
  EXPECT_EQ(pinned[3], 3);
  EXPECT_EQ(cudaFreeHost(pinned), cudaSuccess);
}

TEST_F(Runtime, AShuffleFromAnAbsentLaneGivesNaN) {
  double* const out = reinterpret_cast<double*>(four);
  emulated<void(double*)>("kassay::border::shuffle_in_partial_warp")(out);
  EXPECT_EQ(read(out), 1);
  EXPECT_TRUE(std::isnan(read(out + 1)));
}

TEST_F(Runtime, EventsReadTheFakeClock) {
  cudaEvent_t start = nullptr, end = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  float milliseconds = 0;
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorInvalidResourceHandle);
  cudaGetLastError();

  emulator::set_clock([](const emulator::Launch& launch) {
    return 0.5 * launch.blocks + launch.threads_per_block;
  });
  cudaEventRecord(start);
  store_indices(four, 1, 3);
  store_indices(four, 1, 4);
  cudaEventRecord(end);
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorNotReady);
  cudaEventSynchronize(end);
  cudaEventElapsedTime(&milliseconds, start, end);
  EXPECT_FLOAT_EQ(milliseconds, 8000);
  cudaEventDestroy(start);
  cudaEventDestroy(end);
}

TEST_F(Runtime, AQueryThatSucceedsIsAWait) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  int* fresh = nullptr;
  cudaMallocAsync(&fresh, sizeof(int), stream);
  cudaMemsetAsync(fresh, 1, sizeof(int), stream);
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorNotReady);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_EQ(cudaStreamQuery(stream), cudaSuccess);
  EXPECT_EQ(read(fresh), 0x01010101);
  cudaFreeAsync(fresh, stream);
  cudaStreamDestroy(stream);
}

TEST_F(Runtime, ASpinOnMappedMemoryTimesOutAndIsObserved) {
  std::vector<emulator::Launch> launches;
  emulator::observe_launches([&](const emulator::Launch& launch) { launches.push_back(launch); });
  int *flag = nullptr, *mapped = nullptr;
  cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped);
  *flag = 0;
  EXPECT_EQ(cudaHostGetDevicePointer(&mapped, flag, 0), cudaSuccess);
  emulated<void(const int*)>("kassay::border::wait_with_timeout")(mapped);
  cudaFreeHost(flag);
  ASSERT_EQ(launches.size(), 1U);
  EXPECT_EQ(launches[0].shared_bytes, 8U);
  EXPECT_EQ(launches[0].signature,
            "void kassay::border::(anonymous namespace)::wait_for<int>(int const volatile*, "
            "double2)");
}

TEST_F(Runtime, AThreadLimitFromOutsideBindsQueriesAndLaunches) {
  emulator::set_thread_limit([](std::string_view signature) {
    return emulator::ThreadLimit{signature == "kassay::border::store_index(int*)" ? 3 : 1, "why"};
  });
  EXPECT_EQ(emulated<int()>("kassay::border::thread_limit_of_store_index")(), 3);
  store_indices(four, 1, 3);
  EXPECT_FALSE(take_finding());
  store_indices(four, 1, 4);
  const auto finding = take_finding();
  ASSERT_TRUE(finding);
  EXPECT_THAT(finding->message, HasSubstr("this kernel's limit is 3: why"));
}

TEST_F(Runtime, TheDeviceSaysThatItIsEmulated) {
  cudaDeviceProp properties{};
  cudaGetDeviceProperties(&properties, 0);
  EXPECT_STREQ(properties.name, "emulated");
  int limit = 0;
  cudaDeviceGetAttribute(&limit, cudaDevAttrMaxGridDimY, 0);
  EXPECT_EQ(limit, 65535);
  EXPECT_EQ(cudaSetDevice(2), cudaErrorInvalidDevice);
  cudaGetLastError();
}

using RuntimeDeathTest = Runtime;

TEST_F(RuntimeDeathTest, AResetFreesDeviceMemory) {
  const auto use_after_reset = [&] {
    cudaDeviceReset();
    store_indices(four, 1, 4);
    std::exit(take_finding().value().kind == emulator::Kind::use_after_free ? 0 : 1);
  };
  EXPECT_EXIT(use_after_reset(), ::testing::ExitedWithCode(0), "");
}

TEST_F(RuntimeDeathTest, OrdinaryCodeCannotDereferenceDeviceMemory) {
  cudaDeviceSynchronize();
  EXPECT_DEATH(*static_cast<volatile int*>(four) = 1, "");
}

}  // namespace
}  // namespace kassay::testing
