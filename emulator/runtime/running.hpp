// What the hooks need to know about the code that calls them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "emulator/checks/order.hpp"
#include "emulator/runtime/fiber.hpp"
#include "kassay/emulator.hpp"

namespace kassay::emulator {

struct Running {
  std::uintptr_t stack_bottom = 0;  ///< Zero in host code.
  /// How far above that reads need no check: the stack, or everywhere in a block that has none.
  std::size_t unchecked_reads = 0;
  Order order;
  std::uint64_t stores[2] = {};   ///< How many there have been, to global and to shared memory.
  std::uint64_t news = 0;         ///< Grows with each event that might end a spin.
  bool checks_order = true;       ///< False in a block that is left out of a sample.
  bool has_shuffled = false;      ///< In this block.
  bool has_lost_thread = false;   ///< To a fault, so what it had still to write stays unwritten.
  bool has_read_garbage = false;  ///< Outside a buffer, in this launch.
  bool is_stopped = false;

  bool is_silent = false;  ///< A fault stops the launch, but is no finding.
  Kind last_fault = {};
  std::uintptr_t stray = 0;  ///< The address of the last access that was near no buffer.
  std::size_t stray_size = 0;

  bool on_device() const { return stack_bottom != 0; }
  bool is_on_stack(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - stack_bottom < Fiber::stack_size;
  }
};

[[gnu::visibility("hidden")]] inline constinit Running running;

}  // namespace kassay::emulator
