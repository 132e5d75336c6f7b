// The Probe interface on the host.
#include "kernels/runtime/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/runtime/host_probe.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <sys/resource.h>

#include <atomic>
#include <cmath>
#include <ctime>
#include <fstream>
#include <map>

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/parallel.hpp"
#include "kernels/runtime/probe.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::probe::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> tag;
constexpr Index lanes = hn::MaxLanes(tag);

constexpr Index part = 1 << 17, line = 8;  // In doubles.

/// One core needs several streams to keep the memory busy. Each starts at another offset, or they
/// would share cache sets.
template <class Body>
HWY_INLINE void in_streams(const Body& body) {
  constexpr Index streams = 8, length = part / streams;
  for (Index i = 0; i < length; i += line) {
    for (Index stream = 0; stream < streams; ++stream) {
      const Index first = stream * length + ((i + stream * 9 * line) & (length - 1));
      for (Index k = 0; k < line; k += lanes) body(first + k);
    }
  }
}

void stream_part(Traffic traffic, const double* from, double* to) {
  if (traffic == Traffic::read) {
    auto bits = Zero(tag);
    in_streams([&](Index i) HWY_ATTR { bits = Or(bits, Load(tag, from + i)); });
    [[maybe_unused]] const volatile double needed = GetLane(bits);
  } else if (traffic == Traffic::update) {
    in_streams([&](Index i) HWY_ATTR { Store(Neg(Load(tag, from + i)), tag, to + i); });
  } else if (traffic == Traffic::copy) {
    for (Index i = 0; i < part; i += lanes) Stream(Load(tag, from + i), tag, to + i);
  } else {
    for (Index i = 0; i < part; i += lanes) Stream(Zero(tag), tag, to + i);
  }
  hwy::FlushStream();
}

/// Gives the number of operations. Twelve chains hide the latency and fit in sixteen registers.
double multiply_and_add(double factor) {
  constexpr int chains = 12, links = 1 << 19;
  hn::Vec<decltype(tag)> sums[chains];
  for (int i = 0; i < chains; ++i) sums[i] = Iota(tag, i);
  for (int link = 0; link < links; ++link) {
#pragma GCC unroll chains
    for (auto& sum : sums) sum = MulAdd(sum, Set(tag, factor), Set(tag, factor));
  }
  double total = 0;
  for (const auto sum : sums) total += GetLane(sum);
  return total < 0 ? 0 : 2.0 * chains * links * lanes;  // So that the sums are needed.
}

}  // namespace kassay::probe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kassay::probe {
HWY_EXPORT(stream_part);
HWY_EXPORT(multiply_and_add);

namespace {

void evict_line(const std::byte* address) {
#ifdef __aarch64__
  asm volatile("dc civac, %0" : : "r"(address) : "memory");
#else
  hwy::FlushCacheline(address);
#endif
}

std::size_t last_level_bytes() {
  // Not sysconf, which gives a virtual machine the cache of its host's whole socket.
  std::size_t kibibytes = 0;
  for (const char* index : {"2", "3"}) {
    std::ifstream(std::string("/sys/devices/system/cpu/cpu0/cache/index") + index + "/size") >>
        kibibytes;
  }
  return kibibytes << 10;
}

/// Nothing but issuing instructions, which slows down with the clock, and also when another
/// hardware thread shares the core.
[[gnu::noinline]] void issue_instructions(Index /*part*/) {
  for (int i = 0; i < 1 << 12; ++i) asm volatile(".rept 120\nnop\n.endr");
}

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// Of the calling thread.
struct Usage {
  double wall, running;
  long preemptions;

  static Usage now() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return {seconds_on(CLOCK_MONOTONIC), seconds_on(CLOCK_THREAD_CPUTIME_ID), usage.ru_nivcsw};
  }
};

class HostProbe : public Probe {
 public:
  std::size_t cache_bytes() override { return cache_bytes_; }
  void evict(const std::vector<std::span<std::byte>>& arrays) override {
    std::size_t total = 0;
    for (const std::span<std::byte> array : arrays) total += array.size();
    // Flushing so many lines one by one would take too long.
    if (total > std::max<std::size_t>(4 * cache_bytes_, 64 << 20)) return read_ballast();
    for (const std::span<std::byte> array : arrays) {
      for (std::size_t i = 0; i < array.size(); i += 64) evict_line(&array[i]);
    }
    std::atomic_thread_fence(std::memory_order_seq_cst);
  }

  void hold() override { held_ = Usage::now(); }
  void release() override { released_ = Usage::now(); }
  bool hold_expired() override { return false; }

  void pace(int threads) override { in_parts(threads, threads, issue_instructions); }
  /// The host states no speed, so this follows from the best of a short trial. It is stricter than
  /// a GPU's, since a shared core that slows the pace by a quarter can halve a kernel's speed.
  double pace_limit(int threads) override {
    if (pace_limits_.contains(threads)) return pace_limits_[threads];
    // Threads may share cores with one another. Any slower, and other programs have the cores.
    double limit = threads == 1 ? HUGE_VAL : 3 * pace_limit(1);
    for (const double end = seconds_on(CLOCK_MONOTONIC) + 0.05;
         seconds_on(CLOCK_MONOTONIC) < end;) {
      const double start = seconds_on(CLOCK_MONOTONIC);
      pace(threads);
      limit = std::min(limit, (seconds_on(CLOCK_MONOTONIC) - start) / 0.88);
    }
    return pace_limits_[threads] = limit;
  }
  double stolen_share() override {
    if (released_.preemptions == held_.preemptions) return 0;
    return std::max(0.0, 1 - (released_.running - held_.running) / (released_.wall - held_.wall));
  }

  void idle(int threads) override {
    in_parts(threads, threads, [](Index /*first*/) { asm volatile(""); });
  }
  void stream(Traffic traffic, std::span<std::byte> memory, int threads) override {
    using HWY_STATIC_DISPATCH(part);
    auto* const values = reinterpret_cast<double*>(memory.data());
    const auto all = static_cast<Index>(memory.size() / sizeof(double));
    const Index count = traffic == Traffic::copy ? all / 2 : all;
    in_parts(threads, count / part, [&](Index i) {
      HWY_DYNAMIC_DISPATCH(stream_part)(traffic, values + i * part,
                                        values + all - count + i * part);
    });
  }
  double compute(int threads) override {
    std::atomic<double> operations = 0;
    in_parts(threads, threads,
             [&](Index /*part*/) { operations += HWY_DYNAMIC_DISPATCH(multiply_and_add)(0.5); });
    return operations;
  }

 private:
  template <class Body>
  static void in_parts(int threads, Index parts, const Body& body) {
    Context context;
    context.threads = threads;
    cpu::parallel_for(context, parts, body, 1);
  }

  void read_ballast() {
    const std::size_t bytes = ballast_bytes(cache_bytes_);
    if (!ballast_) {
      const std::unique_ptr<Device> host = open_host();
      ballast_ = host->allocate(bytes);
      host->fill(ballast_.get(), 1, bytes);  // Pages that were never written are all one page.
    }
    stream(Traffic::read, {ballast_.get(), bytes}, 1);
  }

  std::size_t cache_bytes_ = last_level_bytes();
  Device::Memory ballast_;
  std::map<int, double> pace_limits_;
  Usage held_{}, released_{};
};

}  // namespace
}  // namespace kassay::probe

std::unique_ptr<kassay::Probe> kassay::open_host_probe() {
  return std::make_unique<probe::HostProbe>();
}
#endif
