// A stack on which CUDA threads run, and can be set aside while they wait.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace kassay::emulator {

/// Uses Boost.Context's bare switch, because its fiber class ends a fiber by unwinding it, and a
/// faulty thread is stopped inside a hook that may not throw.
class Fiber {
 public:
  static constexpr std::size_t stack_size = 512 * 1024;

  /// The fibers are made when first asked for, and last as long as the program.
  static Fiber& number(int index);

  /// Each suspends this fiber, which is the running one. `entry` must not return, and replaces
  /// whatever ran on that fiber before.
  void start(Fiber& other, void (*entry)());
  void switch_to(Fiber& other);

  /// The part of a suspended fiber's stack that is in use.
  std::string_view contents() const;
  void restore(std::string_view contents);

  std::uintptr_t stack_bottom() const { return bottom_; }

 private:
  std::uintptr_t bottom_ = 0;
  char* top_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace kassay::emulator
