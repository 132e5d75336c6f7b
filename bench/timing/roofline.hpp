// The limits of a device, as measured in this process, and how near a kernel comes to them.
#pragma once

#include "harness/core/case.hpp"

namespace kassay {

struct Ceilings {
  /// Bytes read plus bytes written, a second, for each kind of Traffic.
  double read, write, copy, update;
  /// In double precision, with a fused multiply-add as two.
  double flops_per_second;
  /// The time of a kernel that does nothing.
  double idle_seconds;
};

Ceilings measure_ceilings(Backend backend, int threads);

/// The least time that a problem can take.
struct Limit {
  double memory_seconds, arithmetic_seconds;

  double seconds() const { return std::max(memory_seconds, arithmetic_seconds); }
  std::string name() const {
    return memory_seconds >= arithmetic_seconds ? "memory" : "arithmetic";
  }
};

Limit limit_of(const Case& problem, const Ceilings& ceilings);

}  // namespace kassay
