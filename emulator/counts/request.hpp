// What one request costs, by the rules of Nsight Compute's manual.
#pragma once

#include <array>
#include <cstdint>

#include "emulator/runtime/limits.hpp"
#include "kassay/counts.hpp"

namespace kassay::emulator {

struct Request {
  enum class Kind : std::uint8_t { load, store, atomic };

  /// Each lane's access lies within 16 aligned bytes, and has a bit for each that it touches.
  struct Lane {
    std::uintptr_t start;
    std::uint16_t bytes;
  };

  void add_to(Counts& counts, Kind kind, bool is_shared) const;

  unsigned active = 0;
  std::array<Lane, lanes_per_warp> lanes;
};

}  // namespace kassay::emulator
