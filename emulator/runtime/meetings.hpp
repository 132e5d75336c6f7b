// Barriers for some of a block's threads, the copies that they wait for, and the order they give.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "emulator/checks/order.hpp"

namespace kassay::emulator {

/// For each thread of the block, the time before which its accesses are known. It may be null.
using Knowledge = std::shared_ptr<const std::vector<Epoch>>;

/// That of the running thread.
Knowledge knowledge();

/// Whether such barriers order an access before the running thread.
bool has_met(Access earlier);

void prepare_grid_barrier();

struct AsyncCopy {
  const void* target;
  std::size_t bytes;
  Access write;
  unsigned group = -1;  ///< The number of the thread's commit, once there has been one.

  /// Its target may now be used by whoever follows `write`.
  void finish() const;
};

/// One phase of a barrier.
struct Phase {
  /// Passes on all that the running thread has done and knows.
  void arrive();

  std::vector<Epoch> times;
  Knowledge last_added;
  std::vector<AsyncCopy> copies;
  int arrived = 0, votes = 0;
  bool has_ended = false;
};

struct Meetings {
  struct Member {
    Knowledge knowledge;
    std::vector<AsyncCopy> copies;
    unsigned commits = 0;
    Epoch cluster_arrival = 0;
  };

  struct Mbarrier {
    std::int64_t expected, pending, bytes = 0;
    unsigned phases = 0;
    std::shared_ptr<Phase> phase = std::make_shared<Phase>(), last = {};
  };

  /// Those of the running block, which this makes if there are none.
  static Meetings& of_block();

  /// The running thread's.
  Member& own();
  void learn(const Knowledge& news);
  /// The running thread has waited for the phase.
  void pass(const std::shared_ptr<Phase>& phase);
  void share_in_warp(unsigned lanes);
  void end_thread();
  /// Leaves no unfinished copy for the next block to meet.
  void end_block();

  std::vector<Member> members;
  std::map<unsigned, std::shared_ptr<Phase>> barriers;
  std::map<const void*, Mbarrier> mbarriers;

 private:
  /// Most threads know the same and learn the same, so the last result is kept.
  Knowledge old_, news_, sum_;
};

}  // namespace kassay::emulator
