// A stack on which CUDA threads run, and can be set aside while they wait.
#pragma once

#include <cstddef>
#include <cstdint>

namespace kassay::emulator {

/// Uses Boost.Context's bare switch, because its fiber class ends a fiber by unwinding it, and a
/// faulty thread is stopped inside a hook that may not throw.
class Fiber {
 public:
  static constexpr std::size_t stack_size = 512 * 1024;

  /// The fibers are made when first asked for, and last as long as the program.
  static Fiber& number(int index);

  /// Runs `entry` until it suspends or returns, abandoning whatever ran here before.
  void start(void (*entry)());
  void resume();
  /// Called on the fiber, returns to the caller of `start` or `resume`.
  void suspend();

  std::uintptr_t stack_bottom() const { return bottom_; }

 private:
  std::uintptr_t bottom_ = 0;
  std::size_t usable_ = 0;
  void (*entry_)() = nullptr;
  void* other_side_ = nullptr;
};

}  // namespace kassay::emulator
