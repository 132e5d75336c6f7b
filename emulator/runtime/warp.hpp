// Where the lanes of a warp meet for a shuffle, a vote or a __syncwarp.
#pragma once

#include <bit>
#include <cstdint>

#include "emulator/checks/order.hpp"
#include "emulator/include/emulated/synchronisation.hpp"
#include "emulator/runtime/limits.hpp"

namespace kassay::emulator {

/// Calls `action` with each lane in the set.
template <class Action>
void for_each_lane(unsigned lanes, Action action) {
  for (; lanes != 0; lanes &= lanes - 1) action(std::countr_zero(lanes));
}

struct Warp {
  struct Request {
    WarpOperation operation;
    unsigned mask;
    std::uint64_t value;  ///< What the lane offers; once the operation is complete, its result.
    int source = 0;       ///< The lane that a shuffle reads.
  };

  /// Carries out an operation at which all the live lanes of its mask wait, and returns these
  /// lanes, or none if there is no such operation.
  unsigned complete_operation(LogicalClock& now);

  unsigned alive = 0;
  unsigned waiting = 0;  ///< For an operation.
  unsigned paused = 0;   ///< In a spin, to go on once others have run.
  Request requests[lanes_per_warp] = {};
  Epoch joined[lanes_per_warp][lanes_per_warp] = {};  ///< A row is that lane's Order::lanes.

 private:
  /// Once no other lane can come, tells the lanes at one __activemask who they are.
  unsigned converge();
  void carry_out(WarpOperation operation, unsigned group);
  void join(unsigned lanes, Epoch now);
};

/// The lane that `lane` reads in a shuffle. Outside its segment of `width` lanes, it is itself.
int shuffle_source(WarpOperation operation, int lane, unsigned operand, int width);

}  // namespace kassay::emulator
