#include "emulator/runtime/watchdog.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <utility>

#include "emulator/runtime/block.hpp"

namespace kassay::emulator {
namespace {

constexpr int ticks_per_second = std::chrono::seconds(1) / Watchdog::tick;

constinit std::atomic<int> holds = 0;

/// A block that waits at barriers stops itself there, a tick earlier, so this one interrupts no
/// switch of fibers.
void on_tick(int /*signal*/) {
  if (!running.on_device() || holds > 0 || !running.is_on_stack(__builtin_frame_address(0))) return;
  static constinit std::uint64_t stores = 0;
  if (goes_on_after_findings &&
      std::exchange(stores, running.stores[0] + running.stores[1]) != stores) {
    watchdog.restart();
  }
  if (++watchdog.ticks > watchdog.limit + 1) stop_endless_block();
}

/// Ticks with the processor time of the thread that makes it.
class Timer {
 public:
  Timer() {
    struct sigaction action = {};
    action.sa_handler = on_tick;
    action.sa_flags = SA_RESTART | SA_NODEFER;  // The handler may never return.
    sigaction(SIGVTALRM, &action, nullptr);
    sigevent event = {};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = SIGVTALRM;
    event._sigev_un._tid = gettid();
    constexpr timespec tick{0, std::chrono::nanoseconds(Watchdog::tick).count()};
    constexpr itimerspec schedule{tick, tick};
    exists_ = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
    if (exists_) timer_settime(timer_, 0, &schedule, nullptr);
  }
  Timer(const Timer&) = delete;
  ~Timer() {
    if (exists_) timer_delete(timer_);
  }

 private:
  timer_t timer_ = {};
  bool exists_;
};

}  // namespace

Watchdog::Held::Held() { ++holds; }
Watchdog::Held::~Held() { --holds; }

void Watchdog::wind_up() {
  restart(limit - ticks_per_second);
  is_wound_up = true;
}

void set_block_seconds(double seconds) {
  watchdog.limit =
      static_cast<int>(std::clamp(seconds > 0 ? seconds : 10, 0.1, 1e8) * ticks_per_second);
}

void start_watchdog() {
  static thread_local const Timer timer;
  watchdog.is_wound_up = false;
  if (watchdog.limit != 0) return;
  const char* const seconds = std::getenv("KASSAY_BLOCK_SECONDS");
  set_block_seconds(seconds != nullptr ? std::strtod(seconds, nullptr) : 0);
}

void stop_endless_block() {
  if (watchdog.is_wound_up) leave_launch();
  late_error = goes_on_after_findings ? cudaErrorLaunchTimeout : cudaSuccess;
  stop_launch(
      {Kind::endless_block,
       fmt::format("the block has run for {:g} s{}. A spin must read its flag by an atomic or "
                   "volatile access. For a block that is only slow, raise KASSAY_BLOCK_SECONDS",
                   1.0 * watchdog.limit / ticks_per_second,
                   goes_on_after_findings ? " and stored nothing" : "")});
}

}  // namespace kassay::emulator
