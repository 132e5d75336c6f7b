// Runs each thread of a block until it waits or ends.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "emulator/memory/shared_memory.hpp"
#include "emulator/runtime/meetings.hpp"
#include "emulator/runtime/scheduler.hpp"
#include "emulator/runtime/warp.hpp"

namespace kassay::emulator {

struct Thread {
  Fiber* fiber = nullptr;
  const void* site = nullptr;  ///< Where it waits.
  std::uint64_t loop_context = 0;
  const void* polled = nullptr;  ///< What it spins on, if that is memory.
};

struct Cluster {
  explicit Cluster(int blocks) : memory(blocks) {}

  std::vector<SavedShared> memory;  ///< By rank.
  Epoch start = running.order.block;
  int arrived = 0, ended = 0;  ///< Threads.
  Epoch passed = 0;            ///< When its barrier last opened.
};

struct Block {
  struct Barrier {
    int arrived = 0, votes = 0;
    int line = 0, first_thread = 0;
  };

  unsigned rank() const { return cluster ? number % cluster->memory.size() : 0; }

  std::size_t number = 0;
  Epoch start = 0;
  std::vector<Thread> threads;
  std::vector<Warp> warps;
  int started = 0;
  Barrier barrier, last_barrier;
  /// By address, the unordered stores of its threads that should all be of one value.
  std::map<const void*, std::vector<Access>> like_stores;
  std::unique_ptr<Meetings> meetings;  ///< Null until it needs any.
  std::shared_ptr<Cluster> cluster;    ///< In a grid with none, it gets its own when set aside.
};

Block& running_block();

/// For the blocks of the launch that is starting.
void prepare_threads();

/// Each is true if the block has ended, and false if it can only go on once others have run.
bool start_threads(Block& block);
bool resume_threads(Block& block);

/// The running thread lets the others run, since it waits for one of them.
void pause_thread(const void* site, const void* polled = nullptr);

/// Waits at the block's barrier, which knows its calls by `line`.
void wait_for_block(int line, const void* site, bool vote = false);

/// Waits for the lanes of the request's mask, and gives its result.
std::uint64_t wait_for_warp(const Warp::Request& request, const void* site);

/// Waits at the barrier of a cooperative grid.
void wait_for_grid(const void* site);

/// Ends the launch from one of its threads.
[[noreturn]] void leave_launch();

/// Such as "\n  while block (0, 0, 0), thread (1, 0, 0) waits", and where.
std::string describe_waiting(const Block& block, int thread);

extern Position writable_position asm("kassay_emulator_position");
extern LoopPasses loop_passes asm("kassay_emulator_loop_passes");

}  // namespace kassay::emulator
