// The Probe interface on the host.
#include "kernels/runtime/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/runtime/host_probe.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <sys/resource.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <array>
#include <atomic>
#include <cmath>
#include <cstring>
#include <ctime>
#include <fstream>
#include <map>

#include "kernels/runtime/parallel.hpp"
#include "kernels/runtime/probe.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::probe::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> tag;
constexpr Index lanes = hn::MaxLanes(tag);

constexpr Index line = 8;  // In doubles.

/// One core needs several streams to keep the memory busy. Each starts at another offset, or they
/// would share cache sets.
template <Index Streams, class Body>
HWY_INLINE void in_streams(Index count, const Body& body) {
  const Index length = std::max<Index>(0, count / Streams - 9 * line);
  for (Index i = 0; i < length; i += line) {
    for (Index stream = 0; stream < Streams; ++stream) {
      for (Index k = 0; k < line; k += lanes) body(stream * length + i + k);
    }
  }
  for (Index i = Streams * length; i < count; i += lanes) body(i);
}

template <Index Streams, bool PastCache>
void stream_in(Traffic traffic, const double* from, double* to, Index count) {
  const auto store = [&](auto values, Index i) HWY_ATTR {
    PastCache ? Stream(values, tag, to + i) : Store(values, tag, to + i);
  };
  if (traffic == Traffic::read) {
    auto bits = Zero(tag);
    in_streams<Streams>(count, [&](Index i) HWY_ATTR { bits = Or(bits, Load(tag, from + i)); });
    [[maybe_unused]] const volatile double needed = GetLane(bits);
  } else if (traffic == Traffic::update) {
    in_streams<Streams>(count, [&](Index i) HWY_ATTR { store(Neg(Load(tag, from + i)), i); });
  } else if (traffic == Traffic::copy) {
    in_streams<Streams>(count, [&](Index i) HWY_ATTR { store(Load(tag, from + i), i); });
  } else {
    in_streams<Streams>(count, [&](Index i) HWY_ATTR { store(Zero(tag), i); });
  }
  hwy::FlushStream();
}

/// The C library may have instructions that fill a line of the cache without reading it.
void stream_by_library(Traffic traffic, const double* from, double* to, Index count) {
  const std::size_t bytes = count * sizeof(double);
  traffic == Traffic::copy ? std::memcpy(to, from, bytes) : std::memset(to, 0, bytes);
}

/// Which is fastest depends on the processor, the traffic and the size.
constexpr std::array in_place_loops{stream_in<2, false>, stream_in<4, false>, stream_in<8, false>};
constexpr std::array storing_loops{stream_in<4, false>, stream_in<1, true>, stream_in<2, true>,
                                   stream_by_library};

constexpr std::span<const decltype(&stream_by_library)> loops_for(Traffic traffic) {
  if (traffic == Traffic::read || traffic == Traffic::update) return in_place_loops;
  return storing_loops;
}

void stream_part(Traffic traffic, int loop, const double* from, double* to, Index count) {
  loops_for(traffic)[loop](traffic, from, to, count);
}

/// Gives the number of operations. Twelve chains hide the latency and fit in sixteen registers.
double multiply_and_add(double factor) {
  constexpr int chains = 12, links = 1 << 17;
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

#ifdef __x86_64__
void evict_line(const std::byte* address) {
  // On Intel's processors the older instruction waits for each line.
  static const bool overlaps = [] {
    unsigned a = 0, b = 0, c = 0, d = 0;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_CLFLUSHOPT);
  }();
  if (!overlaps) return hwy::FlushCacheline(address);
  asm volatile("clflushopt %0" : : "m"(*address) : "memory");
}
void finish_evicting() { asm volatile("mfence" : : : "memory"); }
#elif defined(__aarch64__)
void evict_line(const std::byte* address) {
  asm volatile("dc civac, %0" : : "r"(address) : "memory");
}
void finish_evicting() { asm volatile("dsb sy" : : : "memory"); }
#else
void evict_line(const std::byte* address) { hwy::FlushCacheline(address); }
void finish_evicting() { std::atomic_thread_fence(std::memory_order_seq_cst); }
#endif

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
  /// Line by line, since reading other memory would not reach the caches of other cores.
  void evict(const std::vector<std::span<std::byte>>& arrays) override {
    for (const std::span<std::byte> array : arrays) {
      for (std::size_t i = 0; i < array.size(); i += 64) evict_line(&array[i]);
      if (!array.empty()) evict_line(&array.back());
    }
    finish_evicting();
  }

  void hold() override { held_ = Usage::now(); }
  void release() override { released_ = Usage::now(); }
  bool hold_expired() override { return false; }

  void pace(int threads) override { in_parts(threads, issue_instructions); }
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
    in_parts(threads, [](Index /*first*/) { asm volatile(""); });
  }
  int loops(Traffic traffic) override {
    return static_cast<int>(HWY_STATIC_DISPATCH(loops_for)(traffic).size());
  }
  void stream(Traffic traffic, int loop, std::span<std::byte> memory, int threads) override {
    constexpr Index page = 512;  // In doubles.
    auto* const values = reinterpret_cast<double*>(memory.data());
    const auto all = static_cast<Index>(memory.size() / sizeof(double));
    const Index count = traffic == Traffic::copy ? all / 2 : all;
    const auto start_of = [&](Index part) { return count / page * part / threads * page; };
    in_parts(threads, [&](Index part) {
      const Index first = start_of(part), size = start_of(part + 1) - first;
      HWY_DYNAMIC_DISPATCH(stream_part)(traffic, loop, values + first, values + all - count + first,
                                        size);
    });
  }
  double compute(int threads) override {
    std::atomic<double> operations = 0;
    in_parts(threads,
             [&](Index /*part*/) { operations += HWY_DYNAMIC_DISPATCH(multiply_and_add)(0.5); });
    return operations;
  }

 private:
  template <class Body>
  static void in_parts(int threads, const Body& body) {
    Context context;
    context.threads = threads;
    cpu::parallel_for(context, threads, body, 1);
  }

  std::size_t cache_bytes_ = last_level_bytes();
  std::map<int, double> pace_limits_;
  Usage held_{}, released_{};
};

}  // namespace
}  // namespace kassay::probe

std::unique_ptr<kassay::Probe> kassay::open_host_probe() {
  return std::make_unique<probe::HostProbe>();
}
#endif
