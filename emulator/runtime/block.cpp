#include "emulator/runtime/block.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "emulator/checks/races.hpp"
#include "emulator/counts/counter.hpp"
#include "emulator/include/emulated/cooperation.hpp"
#include "emulator/runtime/spins.hpp"
#include "emulator/runtime/turns.hpp"
#include "emulator/runtime/watchdog.hpp"

namespace kassay::emulator {

constinit Position writable_position = {};
constinit LoopPasses loop_passes = {};

namespace {

constinit Block* block = nullptr;
constinit uint3 thread_indices[max_threads_per_block] = {};

/// The scheduler's fiber is the host thread's own stack.
constinit Fiber scheduler;
constinit Fiber* current_fiber = &scheduler;

/// The lanes of one warp that run next, each straight after the one before.
constinit unsigned lanes_in_line = 0;
constinit int first_in_line = 0;

Warp& warp_of(unsigned thread) { return block->warps[thread / lanes_per_warp]; }
int lane_of(unsigned thread) { return thread % lanes_per_warp; }
unsigned bit_of(unsigned thread) { return 1U << lane_of(thread); }

template <class Action>
void for_each_warp(Action action) {
  for (int first = 0; first < block->started && !running.is_stopped; first += lanes_per_warp)
    action(first);
}

void select_thread(int thread) {
  writable_position.thread = thread_indices[thread];
  running.order.select(thread);
  running.order.lanes = warp_of(thread).joined[lane_of(thread)];
}

Fiber& select_fiber(Fiber& fiber) {
  if (&fiber != &scheduler) running.stack_bottom = fiber.stack_bottom();
  return *std::exchange(current_fiber, &fiber);
}

/// Hands over to the next lane in line, or else to the scheduler.
[[gnu::always_inline]] inline void pass_on() {
  Fiber* next = &scheduler;
  if (lanes_in_line != 0) {
    const int thread = first_in_line + std::countr_zero(lanes_in_line);
    lanes_in_line &= lanes_in_line - 1;
    select_thread(thread);
    next = block->threads[thread].fiber;
    loop_passes.context = block->threads[thread].loop_context;
  }
  select_fiber(*next).switch_to(*next);
}

void resume(int first_thread, unsigned lanes) {
  if (lanes == 0) return;
  first_in_line = first_thread;
  lanes_in_line = lanes;
  pass_on();
}

[[gnu::always_inline]] inline void end_thread() {
  if (has_unconfirmed_store) confirm_store();
  if (block->meetings) block->meetings->end_thread();
  if (block->cluster) ++block->cluster->ended;
  warp_of(running.order.thread).alive &= ~bit_of(running.order.thread);
  ++running.news;
}

/// A fiber takes one thread after another, and stays with the first that has to wait.
void run_new_threads() {
  const auto run = running_grid().run_thread;
  while (block->started < std::ssize(block->threads) && !running.is_stopped) {
    idleness[block->started] = 0;
    loop_passes.context = 0;
    select_thread(block->started++);
    run();
    end_thread();
  }
  pass_on();
}

[[gnu::always_inline]] inline void wait_at(const void* site) {
  if (has_unconfirmed_store) confirm_store();
  if (watchdog.has_run_out()) stop_endless_block();
  Thread& thread = block->threads[running.order.thread];
  thread.fiber = current_fiber;
  thread.site = site;
  thread.loop_context = loop_passes.context;
  pass_on();
}

/// The lanes that can never go on end there.
void report_absent_lane(int first_thread) {
  Warp& warp = warp_of(first_thread);
  const int lane = std::countr_zero(warp.waiting);
  const Warp::Request& request = warp.requests[lane];
  unsigned absent = request.mask & warp.alive;
  for_each_lane(warp.waiting, [&](int other) {
    const Warp::Request& theirs = warp.requests[other];
    if (theirs.mask == request.mask && theirs.operation == request.operation)
      absent &= ~bit_of(other);
  });
  const int missing = std::countr_zero(absent);
  report_waiting(
      {Kind::barrier_misuse,
       fmt::format("mask {:#010x} names lane {}, which never makes this call with this mask",
                   request.mask, missing),
       describe_waiting(*block, first_thread + missing)},
      first_thread + lane, block->threads[first_thread + lane].site);
  warp.alive &= ~std::exchange(warp.waiting, 0);
}

/// Runs the warp until each of its lanes has ended, has paused, or waits for one that has or for
/// the block.
void run_warp_operations(int first_thread) {
  Warp& warp = warp_of(first_thread);
  while (warp.waiting != 0 && !running.is_stopped) {
    const unsigned lanes = warp.complete_operation(running.order.now);
    if (lanes == 0) return warp.paused != 0 ? void() : report_absent_lane(first_thread);
    resume(first_thread, lanes);
  }
}

void open_barrier() {
  Order& order = running.order;
  order.barrier = ++order.now;
  if (running_grid().cluster_size() == 1) order.horizons[1] = order.barrier;
  if (is_counting) count_barrier();
  block->last_barrier = std::exchange(block->barrier, {});
  // As on a device, a barrier does not wait for threads that have ended.
  for_each_warp([](int first) {
    resume(first, warp_of(first).alive);
    run_warp_operations(first);
  });
}

bool run_until_stuck() {
  constexpr int most_rounds = 1000, most_fruitless_rounds = 2;
  std::uint64_t news = running.news;
  for (int rounds = 0, fruitless_rounds = 0; !running.is_stopped;) {
    if (std::ranges::none_of(block->warps, &Warp::paused)) {
      if (block->barrier.arrived == 0) break;
      open_barrier();
      continue;
    }
    fruitless_rounds = std::exchange(news, running.news) == running.news ? fruitless_rounds + 1 : 0;
    if (++rounds > most_rounds || fruitless_rounds > most_fruitless_rounds) return false;
    for_each_warp([](int first) {
      resume(first, std::exchange(warp_of(first).paused, 0));
      run_warp_operations(first);
    });
  }
  return true;
}

[[gnu::noinline]] void fail_on_host() {
  throw std::logic_error("host code called a device function" + describe(current_trace()));
}

[[gnu::always_inline]] inline std::uint64_t meet_warp(const Warp::Request& request,
                                                      const void* site) {
  if (!running.on_device()) fail_on_host();
  const int thread = running.order.thread;
  if ((request.mask & bit_of(thread)) == 0) {
    end_thread_at(Kind::barrier_misuse, site, [mask = request.mask, thread] {
      return fmt::format("mask {:#010x} leaves out the calling lane, {}", mask, lane_of(thread));
    });
  }
  Warp& warp = warp_of(thread);
  warp.requests[lane_of(thread)] = request;
  warp.waiting |= bit_of(thread);
  wait_at(site);
  return warp.requests[lane_of(thread)].value;
}

[[gnu::noinline]] void fail_barrier(const void* site) {
  const int first = block->barrier.first_thread;
  if (count_again(Kind::barrier_misuse, site, block->threads[first].site)) return;
  go_on_after({.kind = Kind::barrier_misuse,
               .what = "reaches this __syncthreads",
               .other_side = describe_waiting(*block, first),
               .other_site = block->threads[first].site},
              site);
}

}  // namespace

Block& running_block() { return *block; }

void prepare_threads() {
  const dim3 shape = running_grid().block_shape;
  uint3* index = thread_indices;
  for (unsigned z = 0; z < shape.z; ++z) {
    for (unsigned y = 0; y < shape.y; ++y) {
      for (unsigned x = 0; x < shape.x; ++x) *index++ = {x, y, z};
    }
  }
}

bool start_threads(Block& fresh) {
  block = &fresh;
  const int size = running_grid().block_size();
  block->threads.resize(size);
  block->warps.resize((size + lanes_per_warp - 1) / lanes_per_warp);
  for (int first = 0; first < size; first += lanes_per_warp) {
    Warp& warp = warp_of(first);
    warp.alive = ~0U >> std::max(0, first + lanes_per_warp - size);
    warp.waiting = warp.paused = 0;
  }
  block->started = 0;
  block->barrier = {};
  block->meetings.reset();
  block->like_stores.clear();
  for (int number = 0; block->started < size && !running.is_stopped; ++number) {
    Fiber& fiber = Fiber::number(number);
    select_fiber(fiber).start(fiber, run_new_threads);
  }
  for_each_warp(run_warp_operations);
  return run_until_stuck();
}

bool resume_threads(Block& stuck) {
  block = &stuck;
  return run_until_stuck();
}

void pause_thread(const void* site, const void* polled) {
  block->threads[running.order.thread].polled = polled;
  warp_of(running.order.thread).paused |= bit_of(running.order.thread);
  wait_at(site);
}

void exit_thread() {
  end_thread();
  pass_on();
  std::abort();  // Nothing resumes it.
}

void leave_launch() {
  running.is_stopped = true;
  lanes_in_line = 0;
  pass_on();
  std::abort();
}

std::string describe_waiting(const Block& waiting, int thread) {
  return fmt::format("\n  while {} waits{}", describe_thread(waiting.start, thread),
                     describe(trace_of(waiting.threads[thread].site)));
}

void wait_for_block(int line, const void* site, bool vote) {
  if (!running.on_device()) fail_on_host();
  Block::Barrier& barrier = block->barrier;
  if (barrier.arrived++ == 0) {
    barrier.line = line;
    barrier.first_thread = running.order.thread;
  } else if (line != barrier.line) {
    fail_barrier(site);
  }
  barrier.votes += vote;
  wait_at(site);
}

int synchronise_block(int line, bool vote) {
  wait_for_block(line, __builtin_return_address(0), vote);
  return block->last_barrier.votes;
}

void synchronise_warp(unsigned mask) {
  meet_warp({WarpOperation::synchronise, mask, 0}, __builtin_return_address(0));
  if (block->meetings) block->meetings->share_in_warp(mask);
}

unsigned vote_in_warp(unsigned mask, bool vote) {
  return meet_warp({WarpOperation::vote, mask, vote}, __builtin_return_address(0));
}

unsigned converge_in_warp(int line) {
  return meet_warp({WarpOperation::converge, ~0U, static_cast<unsigned>(line)},
                   __builtin_return_address(0));
}

unsigned match_in_warp(unsigned mask, std::uint64_t bits) {
  return meet_warp({WarpOperation::match, mask, bits}, __builtin_return_address(0));
}

std::uint64_t wait_for_warp(const Warp::Request& request, const void* site) {
  return meet_warp(request, site);
}

std::uint64_t shuffle_in_warp(WarpOperation operation, unsigned mask, std::uint64_t bits,
                              unsigned operand, int width) {
  if (width > lanes_per_warp || width < 1 || !std::has_single_bit<unsigned>(width)) {
    end_thread_at(Kind::barrier_misuse, __builtin_return_address(0), [width] {
      return fmt::format("shuffle width {} is not a power of two up to 32", width);
    });
  }
  running.has_shuffled = true;
  const int source = shuffle_source(operation, lane_of(running.order.thread), operand, width);
  return meet_warp({operation, mask, bits, source}, __builtin_return_address(0));
}

}  // namespace kassay::emulator
