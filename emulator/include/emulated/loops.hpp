// What the rewriter puts round each loop of device code, so that the counts know which accesses of
// a warp's lanes are made in the same pass.
#pragma once

namespace kassay::emulator {

struct LoopPasses {
  unsigned long long context;  ///< A hash of the pass that each open loop is in.
  unsigned long long step;     ///< Zero unless the emulator is counting.
};

/// Declared constant, which spares it the hooks.
extern const LoopPasses constant_loop_passes asm("kassay_emulator_loop_passes");

[[gnu::always_inline]] inline volatile unsigned long long& loop_context() {
  return const_cast<volatile unsigned long long&>(constant_loop_passes.context);
}

/// Returns the context outside the loop.
[[gnu::always_inline]] constexpr unsigned long long enter_loop() {
  if (__builtin_is_constant_evaluated()) return 0;
  const unsigned long long outer = loop_context();
  loop_context() = (outer + 1) * 0x9E3779B97F4A7C15;
  return outer;
}

/// Always false.
[[gnu::always_inline]] constexpr bool start_pass() {
  if (!__builtin_is_constant_evaluated())
    loop_context() = loop_context() + constant_loop_passes.step;
  return false;
}

}  // namespace kassay::emulator

[[gnu::always_inline]] constexpr void kassay_leave_loop(const unsigned long long* outer) {
  if (!__builtin_is_constant_evaluated()) kassay::emulator::loop_context() = *outer;
}
