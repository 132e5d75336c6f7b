#include "emulator/runtime/scheduler.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "emulator/checks/handover.hpp"
#include "emulator/checks/races.hpp"
#include "emulator/counts/counter.hpp"
#include "emulator/runtime/block.hpp"
#include "emulator/runtime/deadlock.hpp"
#include "emulator/runtime/parking.hpp"
#include "emulator/runtime/turns.hpp"
#include "emulator/runtime/watchdog.hpp"

namespace kassay::emulator {

constinit Arguments writable_arguments asm("kassay_emulator_arguments") = {};

namespace {

constinit const Grid* grid = nullptr;

/// The first and last blocks, where guards matter, and pairs of neighbours between them.
bool is_checked(std::size_t number) {
  const std::size_t blocks = grid->blocks(), ends = (sampling.most + 3) / 4;
  if (sampling.most == 0 || blocks <= sampling.most) return true;
  return number < ends || blocks - number <= ends || number % (blocks / ends + 1) < 2;
}

void enter(Block& block) {
  const bool checks = is_checked(block.number);
  if (!checks) close_peepholes();
  running.unchecked_reads = checks ? Fiber::stack_size : -1;
  work_numbers.quick = checks && !is_counting ? work_numbers.current : 0;
  running.checks_order = checks;
  running.order.block = block.start;
  running.order.horizons[1] =
      grid->cluster_size() == 1 ? running.order.barrier : block.cluster->start;
  writable_position.block = index_of_block(block.number);
  restore_shared_memory(block.cluster ? &block.cluster->memory[block.rank()] : nullptr);
}

void leave(Block& block) {
  if (block.meetings) block.meetings->end_block();
  if (!block.cluster) return;
  SavedShared& memory = block.cluster->memory[block.rank()];
  memory.has_ended = true;
  for (auto& [variable, copy] : memory.copies) copy.buffer.freed = true;
  block.cluster.reset();
  forget_buffers_of_sites();
}

class GridRun {
 public:
  explicit GridRun(BlockRange range)
      : next_(range.first), end_(range.first + std::min(grid->blocks(), range.count)) {}

  void run() {
    // A cluster is best finished before the next starts. Otherwise, a block mostly waits for one
    // that has not started.
    const int cluster_size = grid->cluster_size();
    bool are_parked_stuck = false;
    while (!running.is_stopped && (next_ < end_ || !parked_.empty())) {
      const bool has_room = next_ < end_ && std::ssize(parked_) < grid->most_resident_blocks;
      const bool is_due = cluster_size == 1 || parked_.empty() || are_parked_stuck;
      if ((next_ < end_ && next_ % cluster_size != 0) || (has_room && is_due)) {
        start_next();
        are_parked_stuck = false;
        continue;
      }
      const Progress before = Progress::now();
      resume_parked();
      are_parked_stuck = Progress::now().news == before.news;
      if (!has_room && Progress::now() == before) deadlock_.check(parked_, end_ - next_);
    }
  }

 private:
  /// Kept from launch to launch, since it is large.
  static std::unique_ptr<Block>& spare() {
    static auto& block = *new std::unique_ptr<Block>;
    static constinit std::uint64_t era = 0;
    if (!block || std::exchange(era, work_numbers.first_of_era) != era)
      block = std::make_unique<Block>();
    return block;
  }

  void start_next() {
    Order& order = running.order;
    std::unique_ptr<Block>& block = spare();
    block->number = next_++;
    order.block = order.turn = order.barrier = block->start = start_block();
    order.cluster_barrier = 0;
    if (const int size = grid->cluster_size();
        size > 1 && (block->number % size == 0 || !cluster_)) {
      cluster_ = std::make_shared<Cluster>(size);
    }
    block->cluster = cluster_;
    ++sampling.blocks;
    sampling.unchecked_blocks += !is_checked(block->number);
    running.has_shuffled = false;
    watchdog.restart();
    enter(*block);
    if (start_threads(*block)) {
      leave(*block);
    } else {
      parked_.emplace_back(std::move(block)).park();
    }
    running.is_stopped |= watchdog.is_wound_up && watchdog.has_run_out();
  }

  /// Each time in the other direction, so that a chain of waits ends soon whichever way it runs.
  void resume_parked() {
    std::ranges::reverse(parked_);
    std::erase_if(parked_, [](Parked& parked) {
      if (running.is_stopped) return false;
      parked.restore();
      enter(*parked.block);
      const bool has_ended = resume_threads(*parked.block);
      has_ended ? leave(*parked.block) : parked.park();
      return has_ended;
    });
  }

  std::size_t next_, end_;
  std::shared_ptr<Cluster> cluster_;
  std::vector<Parked> parked_;
  DeadlockCheck deadlock_;
};

}  // namespace

const Grid& running_grid() { return *grid; }

bool run_grid(const Grid& launched, BlockRange range) {
  grid = &launched;
  start_watchdog();
  forget_fences();
  forget_turns(range.first);
  prepare_threads();
  prepare_shared_memory(grid->dynamic_shared_bytes, grid->shared_limit);
  prepare_grid_barrier();
  grid->arguments.copy(reinterpret_cast<char*>(writable_arguments.bytes), sizeof(Arguments));
  writable_position.grid_shape = grid->shape;
  writable_position.block_shape = grid->block_shape;
  writable_position.cluster_shape = grid->cluster_shape;
  running.is_stopped = running.has_lost_thread = running.has_read_garbage = false;
  GridRun run(range);
  run.run();
  running.stack_bottom = running.unchecked_reads = 0;
  confirm_guesses();
  if (is_counting) count_grid(launched);
  forget_buffers_of_sites();
  return !running.is_stopped;
}

}  // namespace kassay::emulator
