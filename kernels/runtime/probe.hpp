// What timing needs of a device, beside its clock. Work is queued on the default stream.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace kassay {

/// A copy is from the first half of an array to the second. An update negates doubles in place.
enum class Traffic { read, write, copy, update };

class Probe {
 public:
  virtual ~Probe() = default;

  /// Of the last level.
  virtual std::size_t cache_bytes() = 0;
  /// Takes the arrays out of the cache. It writes nothing, since the next kernel would then pay for
  /// writing those lines back.
  virtual void evict(const std::vector<std::span<std::byte>>& arrays) = 0;

  /// Keeps the device waiting until `release`, so that it never waits for the host between the
  /// launches that follow. It gives up after a tenth of a second, since they may wait for it.
  virtual void hold() = 0;
  virtual void release() = 0;
  /// Once the device is idle, whether the last hold gave up.
  virtual bool hold_expired() = 0;

  /// A short, fixed piece of work, whose time shows how fast the device is running just now.
  virtual void pace(int threads) = 0;
  /// Beyond this time, the device counts as throttled.
  virtual double pace_limit(int threads) = 0;
  /// The share of the time from the last `hold` to `release` that other programs took.
  virtual double stolen_share() = 0;

  /// The least that a kernel can do.
  virtual void idle(int threads) = 0;
  /// How many loops `stream` has for this traffic. Any of them may be the fastest.
  virtual int loops(Traffic traffic) = 0;
  /// Moves memory with one of those. The size is a multiple of 2 MiB.
  virtual void stream(Traffic traffic, int loop, std::span<std::byte> memory, int threads) = 0;
  /// Multiplies and adds doubles as fast as it can, and gives the number of operations.
  virtual double compute(int threads) = 0;
};

std::unique_ptr<Probe> open_host_probe();

namespace cuda {
/// For the calling thread's current GPU.
std::unique_ptr<Probe> open_gpu_probe();
}  // namespace cuda

}  // namespace kassay
