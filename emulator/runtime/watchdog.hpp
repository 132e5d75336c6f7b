// Ends a block that would run for ever. A timer does it, since a spin need not call any hook.
#pragma once

#include <atomic>

namespace kassay::emulator {

struct Watchdog {
  std::atomic<int> ticks = 0;  ///< Of processor time, since the running block began.
  int limit = 0;

  /// For the rest of the block.
  void suspend() { ticks.store(-(1 << 30), std::memory_order_relaxed); }
  void restart() { ticks.store(0, std::memory_order_relaxed); }
  bool is_overdue() const { return ticks.load(std::memory_order_relaxed) > limit; }
};

inline constinit Watchdog watchdog;

/// Does nothing after the first call.
void start_watchdog();

[[noreturn]] void stop_endless_block();

}  // namespace kassay::emulator
