// Tries the emulator with several answers to what CUDA leaves undefined.
#pragma once

#include <functional>

#include "harness/verify/check.hpp"
#include "kassay/entry/signature.hpp"

namespace kassay {

/// Holds the emulator to one of its variations for as long as it lives.
struct Variation {
  explicit Variation(unsigned variation) { emulator::set_variation(variation); }
  Variation(const Variation&) = delete;
  ~Variation() { emulator::set_variation(0); }
};

inline constexpr unsigned first_fused_variation = 4;

/// For the calls after a first one. Each two kernels are fused apart in one of them.
std::vector<unsigned> variations_for(const std::set<Launched>& launches, bool may_fuse);

/// Calls `attempt`, which throws Failure. If that is a finding whose harm would show in the
/// outputs, it stands only if `attempt` also fails with some filling of the memory while such
/// findings are off. Gives a note on a finding that does not stand.
std::string excusing_harmless_findings(const Signature& signature,
                                       const std::function<void()>& attempt);

}  // namespace kassay
