// What happens at a fault of device code. `site` is where the code called the emulator.
#pragma once

#include <functional>
#include <string>

#include "emulator/checks/findings.hpp"
#include "emulator/checks/order.hpp"

namespace kassay::emulator {

/// Called only for the first fault of its kind at a site.
using Describe = std::function<std::string()>;

void go_on_after(Kind kind, const void* site, const Describe& what);
void go_on_after(Fault fault, const void* site);
void go_on_after_race(const void* site, Access rival, const Describe& what);
void go_on_after_earlier_race(Access access, Access rival, const Describe& what);

/// For what cannot be carried out. The other threads go on.
[[noreturn]] void end_thread_at(Kind kind, const void* site, const Describe& what);

[[noreturn]] void stop_launch(const Fault& fault);

/// For a fault that the scheduler finds, of a thread that waits at `site` in the running block.
void report_waiting(const Fault& fault, int thread, const void* site);

}  // namespace kassay::emulator
