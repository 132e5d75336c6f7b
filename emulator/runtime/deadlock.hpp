// Finds that the blocks of a launch wait for ever, and says for what.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <vector>

#include "emulator/runtime/parking.hpp"

namespace kassay::emulator {

class DeadlockCheck {
 public:
  /// For when each parked block has had a turn with no progress, and no other can start. If none
  /// ever will make any, it reports that and stops the launch.
  void check(const std::vector<Parked>& parked, std::size_t unstarted_blocks);

 private:
  std::optional<std::chrono::steady_clock::time_point> waits_for_host_until_;
};

}  // namespace kassay::emulator
