#include "emulator/runtime/deadlock.hpp"

#include <fmt/format.h>
#include <sys/single_threaded.h>

#include <algorithm>
#include <bit>
#include <span>
#include <thread>

#include "emulator/memory/variables.hpp"
#include "emulator/runtime/turns.hpp"
#include "emulator/runtime/watchdog.hpp"

namespace kassay::emulator {
namespace {

struct Waiter {
  const Block* block;
  int thread;

  const Thread& state() const { return block->threads[thread]; }

  std::string what() const {
    const Buffer* const buffer = find_buffer(state().polled);
    if (buffer == nullptr) return "waits for other threads";
    return fmt::format("spins on offset {} of {} '{}'", buffer->offset_of(state().polled),
                       buffer->is_shared ? "shared memory" : "buffer", buffer->name);
  }
};

/// The first thread at each place, with those that spin first. A second block may share a place.
std::vector<Waiter> waiters_among(const std::vector<Parked>& parked) {
  std::vector<const Block*> blocks(parked.size());
  std::ranges::transform(parked, blocks.begin(),
                         [](const Parked& each) { return each.block.get(); });
  std::ranges::sort(blocks, {}, &Block::number);
  std::vector<Waiter> waiters;
  for (const bool spins : {true, false}) {
    for (const Block* block : blocks) {
      for (int first = 0; first < block->started; first += lanes_per_warp) {
        const Warp& warp = block->warps[first / lanes_per_warp];
        for_each_lane(spins ? warp.paused : warp.alive & ~warp.paused, [&](int lane) {
          const Waiter waiter{block, first + lane};
          const auto is_alike = [&](const Waiter& other) {
            return other.state().site == waiter.state().site &&
                   (!spins || other.block == block || waiters.size() > 1);
          };
          if (std::ranges::none_of(waiters, is_alike)) waiters.push_back(waiter);
        });
      }
    }
  }
  return waiters;
}

}  // namespace

void DeadlockCheck::check(const std::vector<Parked>& parked, std::size_t unstarted_blocks) {
  if (parked.empty() || running.is_stopped ||
      !std::ranges::all_of(parked, &Parked::goes_in_circles))
    return;
  const std::vector<Waiter> waiters = waiters_among(parked);
  const Waiter& first = waiters.front();
  const Buffer* const on_host = find_host_allocation(first.state().polled);
  if (on_host != nullptr && __libc_single_threaded == 0) {
    const auto now = std::chrono::steady_clock::now();
    if (!waits_for_host_until_) waits_for_host_until_ = now + watchdog.limit * Watchdog::tick;
    if (now < *waits_for_host_until_)
      return std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  Fault fault{Kind::deadlock, first.what()};
  for (const Waiter& other : std::span(waiters).subspan(1)) {
    const bool spins =
        (other.block->warps[other.thread / lanes_per_warp].paused >> other.thread % lanes_per_warp &
         1) != 0;
    fault.other_side +=
        !spins ? describe_waiting(*other.block, other.thread)
               : fmt::format("\n  while {} {}{}", describe_thread(other.block->start, other.thread),
                             other.what(), describe(trace_of(other.state().site)));
  }
  fault.other_side +=
      unstarted_blocks == 0
          ? "\n  and every other thread of the grid waits too, or has ended"
          : fmt::format("\n  and {} more blocks cannot start until one of these {} ends",
                        unstarted_blocks, parked.size());
  if (on_host != nullptr && on_host->space == Space::pinned) {
    fault = {Kind::unsupported,
             "the emulator does not support a kernel that waits for the host thread that launched "
             "it, or for a later kernel. It " +
                 first.what()};
  }
  resume_block(first.block->start);
  report_waiting(fault, first.thread, first.state().site);
  running.is_stopped = true;
  late_error = goes_on_after_findings ? cudaErrorLaunchTimeout : cudaSuccess;
}

}  // namespace kassay::emulator
