// Sound ways to wait for a host function, and for the work before it.
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

#include "expect.cuh"

__global__ void append_digit(int* number, int digit) { *number = *number * 10 + digit; }

/// The only wait for the kernel is the one for the function's signal.
template <class Wait>
void expect_heard(cudaHostFn_t signal, void* data, const Wait& wait) {
  int* pinned = nullptr;
  EXPECT_OK(cudaMallocHost(&pinned, sizeof(int)));
  *pinned = 4;
  append_digit<<<1, 1>>>(pinned, 2);
  EXPECT_OK(cudaLaunchHostFunc(nullptr, signal, data));
  wait();
  EXPECT(*pinned == 42);
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT_OK(cudaFreeHost(pinned));
}

std::atomic<bool> flag = false;
[[gnu::noinline]] void raise_flag(void* /*data*/) { flag = true; }
[[gnu::noinline]] void raise_at_depth(int depth) {
  if (depth == 0) return raise_flag(nullptr);
  raise_at_depth(depth - 1);
}
void await_flag() {
  while (!flag.exchange(false)) std::this_thread::yield();
}

void atomics() {
  expect_heard(raise_flag, nullptr, await_flag);
  expect_heard([](void*) { raise_at_depth(3); }, nullptr, await_flag);
  cudaHostFn_t pointer = raise_flag;
  expect_heard([](void* function) { (*static_cast<cudaHostFn_t*>(function))(nullptr); },
               static_cast<void*>(&pointer), await_flag);
}

void condition_variable() {
  static std::mutex mutex;
  static std::condition_variable changed;
  static bool is_done = false;
  const auto signal = [](void*) {
    const std::lock_guard lock(mutex);
    is_done = true;
    changed.notify_one();
  };
  expect_heard(signal, nullptr, [] {
    std::unique_lock lock(mutex);
    changed.wait(lock, [] { return is_done; });
  });
}

void other_signals() {
  static std::promise<void> promise;
  const std::future<void> future = promise.get_future();
  expect_heard([](void*) { promise.set_value(); }, nullptr, [&] { future.wait(); });

  static sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  expect_heard([](void*) { sem_post(&semaphore); }, nullptr, [] { sem_wait(&semaphore); });

  static int ends[2];
  static char byte = 0;
  EXPECT_OK(pipe(ends));
  expect_heard([](void*) { EXPECT(write(ends[1], "!", 1) == 1); }, nullptr,
               [] { EXPECT(read(ends[0], &byte, 1) == 1); });
}

void append_seven(void* data) {
  int& number = *static_cast<int*>(data);
  number = number * 10 + 7;
}

void quiet_function_between_other_work() {
  int* pinned = nullptr;
  cudaStream_t first, second;
  cudaEvent_t appended;
  EXPECT_OK(cudaMallocHost(&pinned, sizeof(int)));
  EXPECT_OK(cudaStreamCreate(&first));
  EXPECT_OK(cudaStreamCreate(&second));
  EXPECT_OK(cudaEventCreate(&appended));
  *pinned = 1;
  append_digit<<<1, 1, 0, first>>>(pinned, 2);
  EXPECT_OK(cudaLaunchHostFunc(first, append_seven, pinned));
  append_digit<<<1, 1, 0, first>>>(pinned, 3);
  EXPECT_OK(cudaLaunchHostFunc(first, append_seven, pinned));
  EXPECT_OK(cudaEventRecord(appended, first));
  EXPECT_OK(cudaStreamWaitEvent(second, appended));
  EXPECT_OK(cudaLaunchHostFunc(second, append_seven, pinned));
  EXPECT_OK(cudaStreamSynchronize(second));
  EXPECT(*pinned == 127377);
  EXPECT_OK(cudaFreeHost(pinned));
}

int main() {
  require_device();
  atomics();
  condition_variable();
  other_signals();
  quiet_function_between_other_work();
  return verdict();
}
