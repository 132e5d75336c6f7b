// Ends a block that would run for ever. A timer does it, since a spin need not call any hook.
#pragma once

#include <atomic>
#include <chrono>

namespace kassay::emulator {

struct Watchdog {
  static constexpr std::chrono::milliseconds tick{100};

  /// While one lives, no time passes.
  struct Held {
    Held();
    Held(const Held&) = delete;
    ~Held();
  };

  void restart(int from = 0) {
    if (!is_wound_up) ticks.store(from, std::memory_order_relaxed);
  }
  bool has_run_out() const { return ticks.load(std::memory_order_relaxed) > limit; }

  /// Gives the rest of the launch a second, after which it ends with no finding.
  void wind_up();

  /// Of processor time since the block began or, in a whole program, since it last stored anything.
  std::atomic<int> ticks = 0;
  int limit = 0;
  bool is_wound_up = false;
};

inline constinit Watchdog watchdog;

/// For the launch that the calling host thread is starting.
void start_watchdog();

[[noreturn]] void stop_endless_block();

}  // namespace kassay::emulator
