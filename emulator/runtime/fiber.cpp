#include "emulator/runtime/fiber.hpp"

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include "emulator/runtime/limits.hpp"

namespace kassay::emulator {

namespace context = boost::context::detail;

Fiber& Fiber::number(int index) {
  static constinit Fiber fibers[max_threads_per_block];
  Fiber& fiber = fibers[index];
  if (fiber.bottom_ == 0) {
    const auto stack = boost::context::protected_fixedsize_stack(stack_size).allocate();
    fiber.bottom_ = reinterpret_cast<std::uintptr_t>(stack.sp) - stack_size;
    // Staggered, or the tops of all the stacks would compete for the same few cache lines.
    fiber.usable_ = stack_size - index % 16 * 256;
  }
  return fiber;
}

void Fiber::start(void (*entry)()) {
  entry_ = entry;
  other_side_ = context::make_fcontext(reinterpret_cast<void*>(bottom_ + usable_), usable_,
                                       [](context::transfer_t from) {
                                         Fiber& self = *static_cast<Fiber*>(from.data);
                                         self.other_side_ = from.fctx;
                                         self.entry_();
                                         self.suspend();
                                       });
  resume();
}

void Fiber::resume() { other_side_ = context::jump_fcontext(other_side_, this).fctx; }

void Fiber::suspend() { other_side_ = context::jump_fcontext(other_side_, this).fctx; }

}  // namespace kassay::emulator
