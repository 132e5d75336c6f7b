// What instructions keep or ask for outside the registers of device code.
#include <cfenv>

#include "emulator/include/emulated/narrow.hpp"
#include "emulator/runtime/limits.hpp"

namespace kassay::emulator {

void set_rounding(Rounding rounding) {
  constexpr int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  std::fesetround(modes[static_cast<int>(rounding)]);
}

namespace ptx {
namespace {

constinit thread_local bool carries[max_threads_per_block] = {};

}  // namespace

bool carry_of(unsigned thread) { return carries[thread]; }
void set_carry(unsigned thread, bool carry) { carries[thread] = carry; }

unsigned multiprocessors() { return emulator::multiprocessors; }

}  // namespace ptx
}  // namespace kassay::emulator
