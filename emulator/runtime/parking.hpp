// Sets a block aside. All blocks use the same fibers and shared memory, so it takes copies of them.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "emulator/runtime/block.hpp"

namespace kassay::emulator {

/// Changes with anything that blocks can see of each other.
struct Progress {
  std::uint64_t news, global_stores;

  static Progress now() { return {running.news, running.stores[0]}; }
  bool operator==(const Progress&) const = default;
};

class Parked {
 public:
  explicit Parked(std::unique_ptr<Block> running_block) : block(std::move(running_block)) {}

  /// Only for the running block.
  void park();
  /// All but its shared memory.
  void restore();

  /// Whether it has been in this very state before, with no progress since.
  bool goes_in_circles() const { return goes_in_circles_; }

  std::unique_ptr<Block> block;

 private:
  std::vector<std::string> stacks_;  ///< Empty for a thread that has ended.
  Epoch barrier_ = 0, cluster_barrier_ = 0;
  bool has_shuffled_ = false, goes_in_circles_ = false;
  int ticks_ = 0;
  Progress progress_ = {};
  std::unordered_set<std::size_t> states_;  ///< Their hashes.
};

}  // namespace kassay::emulator
