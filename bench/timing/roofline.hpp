// The least time that a problem can take on a device.
#pragma once

#include <cmath>
#include <map>

#include "harness/core/case.hpp"

namespace kassay {

/// Bytes read plus bytes written, a second, for each kind of Traffic.
struct Bandwidths {
  double read, write, copy, update;
};

/// The most that a device has been seen to do, on some number of threads.
struct Ceilings {
  /// With a cold cache, by the bytes of memory that were touched. What a small problem writes is
  /// still in the cache when it ends, so it can pass the speed of the memory.
  std::map<std::size_t, Bandwidths> by_size;
  /// In double precision, with a fused multiply-add as two.
  double flops_per_second = 0;
  /// The time of a kernel that does nothing.
  double idle_seconds = HUGE_VAL;

  /// At the largest size, where caches no longer help.
  const Bandwidths& memory() const { return by_size.rbegin()->second; }
  /// The measured sizes on either side of this one, or the nearest alone if it is beyond them all.
  std::vector<std::size_t> sizes_around(double bytes) const;
  /// Keeps the better of each figure, since a disturbance only ever slows the device.
  void raise_to(const Ceilings& other);
};

/// The least work that a problem needs, whatever the variant.
struct Demand {
  /// The bytes of its arrays, by their roles.
  double in = 0, out = 0, in_out = 0;
  /// The bytes that it reads and writes. A problem may need only part of its arrays.
  double moved = 0;
  /// Only those in double precision.
  double flops = 0;

  /// About how much memory it touches.
  double footprint() const;
};

Demand demand_of(const Case& problem);

struct Limit {
  double memory_seconds, arithmetic_seconds;

  double seconds() const { return std::max(memory_seconds, arithmetic_seconds); }
  std::string name() const {
    return memory_seconds >= arithmetic_seconds ? "memory" : "arithmetic";
  }
};

Limit limit_of(const Demand& demand, const Ceilings& ceilings);

}  // namespace kassay
