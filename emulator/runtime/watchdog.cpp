#include "emulator/runtime/watchdog.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>

#include "emulator/runtime/fiber.hpp"
#include "emulator/runtime/scheduler.hpp"

namespace kassay::emulator {
namespace {

constexpr int ticks_per_second = 10;

/// A block that waits at barriers stops itself there, a tick earlier, so this one interrupts no
/// switch of fibers.
void on_tick(int /*signal*/) {
  const auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (!running.on_device() || ++watchdog.ticks <= watchdog.limit + 1) return;
  if (frame - running.stack_bottom < Fiber::stack_size) stop_endless_block();
}

bool start_timer() {
  if (watchdog.limit == 0) {
    const char* const seconds = std::getenv("KASSAY_BLOCK_SECONDS");
    set_block_seconds(seconds != nullptr ? std::strtod(seconds, nullptr) : 0);
  }
  struct sigaction action = {};
  action.sa_handler = on_tick;
  action.sa_flags = SA_RESTART | SA_NODEFER;  // The handler may never return.
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGVTALRM;
  event._sigev_un._tid = gettid();
  constexpr timespec tick{0, 1'000'000'000 / ticks_per_second};
  constexpr itimerspec schedule{tick, tick};
  timer_t timer = {};
  return sigaction(SIGVTALRM, &action, nullptr) == 0 &&
         timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0 &&
         timer_settime(timer, 0, &schedule, nullptr) == 0;
}

}  // namespace

void set_block_seconds(double seconds) {
  watchdog.limit =
      static_cast<int>(std::clamp(seconds > 0 ? seconds : 10, 0.1, 1e8) * ticks_per_second);
}

void start_watchdog() { [[maybe_unused]] static const bool started = start_timer(); }

void stop_endless_block() {
  stop_launch(
      {Kind::endless_block,
       fmt::format(
           "the block has run for {:g} s. The emulator does not support a thread that spins on a "
           "later one, since it runs them in turn. For a block that is only slow, raise "
           "KASSAY_BLOCK_SECONDS",
           1.0 * watchdog.limit / ticks_per_second)});
}

}  // namespace kassay::emulator
