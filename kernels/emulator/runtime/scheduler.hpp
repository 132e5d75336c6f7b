// Runs a grid one block at a time, and each thread of a block until it waits or ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "kernels/emulator/include/emulated/kernel.hpp"
#include "kernels/emulator/runtime/findings.hpp"
#include "kernels/emulator/runtime/history.hpp"

namespace kassay::emulator {

/// What the hooks need to know about the code that calls them.
struct Running {
  std::uintptr_t stack_bottom = 0;  ///< Zero in host code.
  Body body = {};
  Order order;

  bool on_device() const { return stack_bottom != 0; }
};

inline constinit Running running;

/// Returns early at a finding.
void run_grid(const Kernel& kernel, const Body& body, dim3 grid, dim3 block);

/// Reports a fault of the running thread, and ends the launch there.
[[noreturn]] void stop_launch(const Fault& fault, const std::string& other_side = "");

/// Such as "block (1, 0, 0), thread (31, 0, 0)", for a thread of this launch at some time.
std::string describe_thread(Epoch epoch, int thread);

}  // namespace kassay::emulator
