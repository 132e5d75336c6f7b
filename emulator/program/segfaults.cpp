// Host code outside CUDA files has no hooks, so only a segmentation fault shows that it touches
// device memory.
#include <csignal>

#include "emulator/checks/findings.hpp"
#include "emulator/memory/heap.hpp"

namespace kassay::emulator {
namespace {

/// Any other fault happens again, with no handler.
void on_fault(int number, siginfo_t* info, void* /*context*/) {
  const Buffer* const buffer = heap.find(info->si_addr);
  if (buffer == nullptr || info->si_code != SEGV_ACCERR) {
    std::signal(number, SIG_DFL);
    if (info->si_code <= 0) std::raise(number);  // It was sent, and would not happen again.
    return;
  }
  const std::lock_guard lock(emulator_mutex);
  heap.open();
  report({.kind = Kind::host_access,
          .what = buffer->describe("use", buffer->offset_of(info->si_addr), 1),
          .is_acceptable = true},
         "host code", current_trace());
}

[[gnu::constructor]] void catch_faults() {
  struct sigaction action = {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace

}  // namespace kassay::emulator
