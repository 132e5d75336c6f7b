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
    fiber.top_ = static_cast<char*>(stack.sp) - index % 64 * 320;
  }
  return fiber;
}

void Fiber::start(Fiber& other, void (*entry)()) {
  static void (*next_entry)() = nullptr;
  next_entry = entry;
  const auto begin = [](context::transfer_t from) {
    static_cast<Fiber*>(from.data)->context_ = from.fctx;
    next_entry();
  };
  context::jump_fcontext(context::make_fcontext(other.top_, stack_size / 2, begin), this);
}

void Fiber::switch_to(Fiber& other) {
  // Unlike a jump, this ends in a return, which keeps the processor's guesses of later ones right.
  context::ontop_fcontext(other.context_, this, [](context::transfer_t from) {
    static_cast<Fiber*>(from.data)->context_ = from.fctx;
    return from;
  });
}

std::string_view Fiber::contents() const { return {static_cast<const char*>(context_), top_}; }

void Fiber::restore(std::string_view contents) {
  context_ = top_ - contents.size();
  contents.copy(static_cast<char*>(context_), contents.size());
}

}  // namespace kassay::emulator
