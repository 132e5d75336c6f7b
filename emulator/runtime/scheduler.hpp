// Runs a grid one block at a time, and each thread of a block until it waits or ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "emulator/checks/findings.hpp"
#include "emulator/checks/history.hpp"
#include "emulator/include/emulated/kernel.hpp"

namespace kassay::emulator {

/// What the hooks need to know about the code that calls them.
struct Running {
  std::uintptr_t stack_bottom = 0;  ///< Zero in host code.
  Order order;
  bool has_shuffled = false;  ///< In this block.
  bool is_silent = false;     ///< A fault stops the launch, but is no finding.
  Kind last_fault = {};
  std::uintptr_t stray = 0;  ///< The address of the last access that was near no buffer.
  std::size_t stray_size = 0;

  bool on_device() const { return stack_bottom != 0; }
};

inline constinit Running running;

/// A launch that keeps the limits.
struct Grid {
  const Kernel* kernel;
  void (*run_thread)() = nullptr;
  std::string arguments = {};
  dim3 shape, block_shape, cluster_shape;
  std::size_t dynamic_shared_bytes, shared_limit;
  int most_resident_blocks;
  bool is_cooperative;
};

struct BlockRange {
  std::size_t first = 0, count = -1;
};

/// Runs as part of the current work. Returns false, early, at a fault.
bool run_grid(const Grid& grid, BlockRange range = {});

/// Reports a fault of the running thread, and ends the launch there.
[[noreturn]] void stop_launch(const Fault& fault);

/// The same for an earlier access of the launch. It returns if no thread is running.
void stop_launch_at(const Access& access, const Fault& fault);

/// When the block of this launch began that was running at this time.
Epoch start_of_block(Epoch epoch);

/// Such as "block (1, 0, 0), thread (31, 0, 0)", for a thread of this launch at some time.
std::string describe_thread(Epoch epoch, int thread);

}  // namespace kassay::emulator
