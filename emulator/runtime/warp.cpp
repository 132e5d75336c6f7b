#include "emulator/runtime/warp.hpp"

#include <algorithm>

#include "emulator/runtime/variation.hpp"

namespace kassay::emulator {

unsigned Warp::complete_operation(LogicalClock& now) {
  for (unsigned candidates = waiting; candidates != 0; candidates &= candidates - 1) {
    const Request first = requests[std::countr_zero(candidates)];
    if (first.operation == WarpOperation::converge) continue;
    const unsigned group = first.mask & alive;
    if ((group & ~waiting) != 0) continue;
    bool agree = true;
    for_each_lane(group, [&](int lane) {
      agree &= requests[lane].mask == first.mask && requests[lane].operation == first.operation;
    });
    if (!agree) continue;
    if (first.operation == WarpOperation::synchronise) {
      join(first.mask, ++now);
    } else {
      carry_out(first.operation, group);
    }
    waiting &= ~group;
    return group;
  }
  return converge();
}

unsigned Warp::converge() {
  // Those at the earliest line go first, since they may yet catch up with the others.
  unsigned group = 0;
  std::uint64_t earliest = -1;
  for_each_lane(waiting, [&](int lane) {
    const Request& request = requests[lane];
    if (request.operation != WarpOperation::converge || request.value > earliest) return;
    if (request.value < earliest) group = 0;
    earliest = request.value;
    group |= 1U << lane;
  });
  for_each_lane(group, [&](int lane) { requests[lane].value = group; });
  waiting &= ~group;
  return group;
}

void Warp::carry_out(WarpOperation operation, unsigned group) {
  // What an absent lane gives is undefined, and harmless if unused.
  std::uint64_t offered[lanes_per_warp] = {};
  for_each_lane(~group, [&](int lane) { offered[lane] = undefined_word(lane); });
  for_each_lane(group, [&](int lane) { offered[lane] = requests[lane].value; });
  const auto lanes_offering = [&](std::uint64_t value) {
    unsigned lanes = 0;
    for (int lane = 0; lane < lanes_per_warp; ++lane)
      lanes |= unsigned{offered[lane] == value} << lane;
    return lanes & group;
  };
  const unsigned ballot = lanes_offering(1);
  for_each_lane(group, [&](int lane) {
    Request& request = requests[lane];
    request.value = operation == WarpOperation::vote    ? ballot
                    : operation == WarpOperation::match ? lanes_offering(offered[lane])
                                                        : offered[request.source];
  });
}

void Warp::join(unsigned lanes, Epoch now) {
  // Order is transitive: each lane learns of the joins that the others have been in.
  Epoch known[lanes_per_warp] = {};
  for_each_lane(~lanes, [&](int outsider) {
    for_each_lane(lanes, [&](int lane) {
      known[outsider] = std::max(known[outsider], joined[lane][outsider]);
    });
  });
  for_each_lane(lanes, [&](int lane) { known[lane] = now; });
  for_each_lane(lanes, [&](int lane) { std::ranges::copy(known, joined[lane]); });
}

int shuffle_source(WarpOperation operation, int lane, unsigned operand, int width) {
  const int first = lane & -width;
  const int amount = static_cast<int>(operand % lanes_per_warp);
  if (operation == WarpOperation::index) return first + amount % width;
  if (operation == WarpOperation::up) return lane - amount >= first ? lane - amount : lane;
  // A butterfly may read an earlier segment, though not a later one.
  const int source = operation == WarpOperation::down ? lane + amount : lane ^ amount;
  return source < first + width ? source : lane;
}

}  // namespace kassay::emulator
