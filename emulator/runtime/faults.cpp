#include "emulator/runtime/faults.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "emulator/checks/cccl.hpp"
#include "emulator/checks/foreign.hpp"
#include "emulator/checks/races.hpp"
#include "emulator/include/emulated/cooperation.hpp"
#include "emulator/runtime/block.hpp"
#include "emulator/runtime/running.hpp"
#include "emulator/runtime/turns.hpp"
#include "emulator/runtime/watchdog.hpp"
#include "emulator/runtime/work.hpp"

namespace kassay::emulator {
namespace {

/// Whether the fault must be reported in full.
bool is_new(Kind kind, const void* site, const void* other_site = nullptr) {
  if (has_unconfirmed_store) confirm_store();  // That may be the cause.
  running.last_fault = kind;
  running.is_stopped |= running.is_silent;
  return !running.is_silent && !count_again(kind, site, other_site);
}

void report_in_kernel(Fault fault, Epoch epoch, int thread, Trace trace, const void* site) {
  const Trace origin = running_grid().origin.trace();
  // Its first frame is the library's own launch.
  if (!origin.empty()) trace.insert(trace.end(), origin.begin() + 1, origin.end());
  if (foreign_caller != nullptr)
    trace.insert(trace.end(), foreign_caller->trace.begin(), foreign_caller->trace.end());
  if (running.has_read_garbage)
    fault.other_side += "\n  It may follow from the read outside a buffer above.";
  report(fault,
         fmt::format("kernel {}, {}", running_grid().kernel->name, describe_thread(epoch, thread)),
         trace, site);
  if (sticky_error() != cudaSuccess) watchdog.wind_up();
}

/// `make_fault` runs with the watchdog held, since finding lines takes time.
template <class MakeFault>
void report_running(Kind kind, const void* site, const void* other_site, MakeFault make_fault) {
  if (is_new(kind, site, other_site)) {
    const Watchdog::Held held;
    const Trace trace = foreign_caller != nullptr ? trace_of(site) : current_trace();
    report_in_kernel(make_fault(), running.order.now, running.order.thread, trace, site);
  }
  if (running.is_stopped || watchdog.has_run_out()) leave_launch();
}

Fault race_with(Access rival, const Describe& what) {
  return {.kind = Kind::race,
          .what = what(),
          .other_side = describe_rival(rival),
          .other_site = rival.site(),
          .is_acceptable = true};
}

}  // namespace

void go_on_after(Kind kind, const void* site, const Describe& what) {
  report_running(kind, site, nullptr,
                 [&] { return Fault{.kind = kind, .what = what(), .is_acceptable = true}; });
}

void go_on_after(Fault fault, const void* site) {
  fault.is_acceptable = true;
  report_running(fault.kind, site, fault.other_site, [&] { return fault; });
}

void go_on_after_race(const void* site, Access rival, const Describe& what) {
  if (is_intended_race_of_cccl(site, rival)) return;
  report_running(Kind::race, site, rival.site(), [&] { return race_with(rival, what); });
}

void go_on_after_earlier_race(Access access, Access rival, const Describe& what) {
  if (is_intended_race_of_cccl(access.site(), rival)) return;
  if (!is_new(Kind::race, access.site(), rival.site())) return;
  const Watchdog::Held held;
  report_in_kernel(race_with(rival, what), access.epoch(), access.thread(), trace_of(access.site()),
                   access.site());
}

void end_thread_at(Kind kind, const void* site, const Describe& what) {
  report_running(kind, site, nullptr, [&] { return Fault{kind, what()}; });
  running.has_lost_thread = true;
  exit_thread();
}

void stop_launch(const Fault& fault) {
  report_running(fault.kind, nullptr, nullptr, [&] { return fault; });
  leave_launch();
}

void report_waiting(const Fault& fault, int thread, const void* site) {
  running.has_lost_thread = true;
  if (!is_new(fault.kind, site)) return;
  const Watchdog::Held held;
  report_in_kernel(fault, running.order.now, thread, trace_of(site), site);
}

void refuse(const char* what) {
  std::unique_lock lock(emulator_mutex);
  const Fault fault{Kind::unsupported, std::string("the emulator does not support ") + what};
  if (running.on_device()) {
    lock.unlock();  // The launch holds it too, and this never returns.
    stop_launch(fault);
  }
  report(fault, "host code", current_trace());
  throw std::runtime_error(fault.what);
}

}  // namespace kassay::emulator
