#include "emulator/runtime/scheduler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "emulator/checks/access.hpp"
#include "emulator/checks/handover.hpp"
#include "emulator/checks/races.hpp"
#include "emulator/include/emulated/cooperation.hpp"
#include "emulator/runtime/fiber.hpp"
#include "emulator/runtime/warp.hpp"
#include "emulator/runtime/watchdog.hpp"

namespace kassay::emulator {

constinit Position writable_position asm("kassay_emulator_position") = {};
constinit Arguments writable_arguments asm("kassay_emulator_arguments") = {};

namespace {

struct Thread {
  uint3 index;
  Fiber* fiber;
  const void* site;  ///< Where it waits.
};

struct Barrier {
  int arrived = 0, votes = 0;
  int line = 0, first_thread = 0;
};

struct Progress {
  void (*run)() = nullptr;
  const Kernel* kernel = nullptr;
  int block_size = 0;
  bool stopped = false;
  std::size_t first_block = 0;
  std::vector<Epoch> block_starts;

  // The block that is running.
  int started = 0;
  Fiber* fiber = nullptr;
  Barrier barrier;
  int barrier_result = 0;
};

constinit Progress grid;
constinit Thread threads[max_threads_per_block] = {};
constinit Warp warps[max_threads_per_block / lanes_per_warp];

Warp& warp_of(int thread) { return warps[thread / lanes_per_warp]; }
int lane_of(int thread) { return thread % lanes_per_warp; }
unsigned bit_of(int thread) { return 1U << lane_of(thread); }

uint3 unflatten(std::size_t flat, dim3 shape) {
  return make_uint3(flat % shape.x, flat / shape.x % shape.y, flat / shape.x / shape.y);
}

std::string describe_in_kernel(int thread, Epoch epoch = running.order.now) {
  return fmt::format("kernel {}, {}", grid.kernel->name, describe_thread(epoch, thread));
}

void select_thread(int thread) {
  writable_position.thread = threads[thread].index;
  running.order.thread = thread;
  running.order.lanes = warp_of(thread).joined[lane_of(thread)];
}

void select_fiber(Fiber& fiber) {
  grid.fiber = &fiber;
  running.stack_bottom = fiber.stack_bottom();
}

/// A fiber takes one thread after another, and stays with the first that has to wait.
void run_new_threads() {
  while (grid.started < grid.block_size) {
    const int thread = grid.started++;
    select_thread(thread);
    grid.run();
    if (has_unconfirmed_store) confirm_store();
    warp_of(thread).alive &= ~bit_of(thread);
  }
}

void wait_at(const void* site) {
  if (has_unconfirmed_store) confirm_store();
  if (watchdog.is_overdue()) stop_endless_block();
  Thread& thread = threads[running.order.thread];
  thread.fiber = grid.fiber;
  thread.site = site;
  grid.fiber->suspend();
}

void resume(int first_thread, unsigned lanes) {
  for_each_lane(lanes, [&](int lane) {
    if (grid.stopped) return;
    select_thread(first_thread + lane);
    select_fiber(*threads[first_thread + lane].fiber);
    grid.fiber->resume();
  });
}

std::string describe_waiting(int thread) {
  return fmt::format("\n  while {} waits{}", describe_thread(running.order.now, thread),
                     describe(trace_of(threads[thread].site)));
}

void report_deadlock(int first_thread) {
  const Warp& warp = warp_of(first_thread);
  const int lane = std::countr_zero(warp.waiting);
  const Warp::Request& request = warp.requests[lane];
  unsigned absent = request.mask & warp.alive;
  for_each_lane(warp.waiting, [&](int other) {
    const Warp::Request& theirs = warp.requests[other];
    if (theirs.mask == request.mask && theirs.operation == request.operation)
      absent &= ~bit_of(other);
  });
  const int missing = std::countr_zero(absent);
  report({Kind::barrier_misuse,
          fmt::format("mask {:#010x} names lane {}, which never makes this call with this mask",
                      request.mask, missing),
          describe_waiting(first_thread + missing)},
         describe_in_kernel(first_thread + lane), trace_of(threads[first_thread + lane].site));
  grid.stopped = true;
}

/// Runs the warp until each of its lanes has ended or waits at the block's barrier.
void run_warp_operations(int first_thread) {
  Warp& warp = warp_of(first_thread);
  while (warp.waiting != 0 && !grid.stopped) {
    const unsigned lanes = warp.complete_operation(running.order.now);
    if (lanes == 0) report_deadlock(first_thread);
    resume(first_thread, lanes);
  }
}

template <class Action>
void for_each_warp(Action action) {
  for (int first = 0; first < grid.block_size; first += lanes_per_warp) action(first);
}

void run_block() {
  Order& order = running.order;
  order.block = order.barrier = ++order.now;
  grid.block_starts.push_back(order.block);
  watchdog.restart();
  running.has_shuffled = false;
  grid.started = 0;
  grid.barrier = {};
  for_each_warp([](int first) {
    warp_of(first).alive = ~0U >> std::max(0, first + lanes_per_warp - grid.block_size);
    warp_of(first).waiting = 0;
  });
  for (int fiber = 0; grid.started < grid.block_size && !grid.stopped; ++fiber) {
    select_fiber(Fiber::number(fiber));
    grid.fiber->start(run_new_threads);
  }
  for_each_warp(run_warp_operations);
  // As on a device, a barrier does not wait for threads that have ended.
  while (grid.barrier.arrived != 0 && !grid.stopped) {
    order.barrier = ++order.now;
    grid.barrier_result = grid.barrier.votes;
    grid.barrier = {};
    for_each_warp([](int first) {
      resume(first, warp_of(first).alive);
      run_warp_operations(first);
    });
  }
}

void require_device() {
  if (running.on_device()) return;
  throw std::logic_error(
      "host code called a device function. The emulator defines __CUDA_ARCH__ for the whole of a "
      ".cu "
      "file, and does not support host code that needs the other branch" +
      describe(current_trace()));
}

std::uint64_t meet_warp(const Warp::Request& request, const void* site) {
  require_device();
  const int thread = running.order.thread;
  if ((request.mask & bit_of(thread)) == 0) {
    stop_launch({Kind::barrier_misuse, fmt::format("mask {:#010x} leaves out the calling lane, {}",
                                                   request.mask, lane_of(thread))});
  }
  Warp& warp = warp_of(thread);
  warp.requests[lane_of(thread)] = request;
  warp.waiting |= bit_of(thread);
  wait_at(site);
  return warp.requests[lane_of(thread)].value;
}

}  // namespace

bool run_grid(const Grid& launched, BlockRange range) {
  const Kernel& kernel = *launched.kernel;
  const dim3 grid_shape = launched.shape, block_shape = launched.block_shape;
  prepare_shared_memory(launched.dynamic_shared_bytes, launched.shared_limit);
  launched.arguments.copy(reinterpret_cast<char*>(writable_arguments.bytes), sizeof(Arguments));
  writable_position.cluster_shape = launched.cluster_shape;
  start_watchdog();
  forget_fences();
  grid.first_block = range.first;
  grid.kernel = &kernel;
  grid.block_size = block_shape.x * block_shape.y * block_shape.z;
  grid.stopped = false;
  grid.block_starts.clear();
  for (int i = 0; i < grid.block_size; ++i) threads[i].index = unflatten(i, block_shape);
  writable_position.grid_shape = grid_shape;
  writable_position.block_shape = block_shape;
  grid.run = launched.run_thread;
  const std::size_t blocks = std::size_t{grid_shape.x} * grid_shape.y * grid_shape.z;
  for (std::size_t i = 0; i < std::min(blocks, range.count) && !grid.stopped; ++i) {
    writable_position.block = unflatten(range.first + i, grid_shape);
    run_block();
  }
  running.stack_bottom = 0;
  confirm_guesses();
  return !grid.stopped;
}

void stop_launch(const Fault& fault) {
  if (has_unconfirmed_store) confirm_store();  // That may be the cause.
  watchdog.suspend();                          // Finding the lines takes time.
  running.last_fault = fault.kind;
  if (!running.is_silent) report(fault, describe_in_kernel(running.order.thread), current_trace());
  grid.stopped = true;
  grid.fiber->suspend();
  std::abort();  // Nothing resumes a thread of a stopped launch.
}

void stop_launch_at(const Access& access, const Fault& fault) {
  running.last_fault = fault.kind;
  watchdog.suspend();
  if (!running.is_silent) {
    report(fault, describe_in_kernel(access.thread(), access.epoch()), trace_of(access.site()));
  }
  grid.stopped = true;
  if (running.on_device()) grid.fiber->suspend();
}

Epoch start_of_block(Epoch epoch) {
  return *(std::ranges::upper_bound(grid.block_starts, epoch) - 1);
}

std::string describe_thread(Epoch epoch, int thread) {
  const auto later = std::ranges::upper_bound(grid.block_starts, epoch);
  const uint3 block = unflatten(grid.first_block + (later - grid.block_starts.begin()) - 1,
                                writable_position.grid_shape);
  const uint3 index = threads[thread].index;
  return fmt::format("block ({}, {}, {}), thread ({}, {}, {})", block.x, block.y, block.z, index.x,
                     index.y, index.z);
}

int synchronise_block(int line, bool vote) {
  require_device();
  Barrier& barrier = grid.barrier;
  if (barrier.arrived++ == 0) {
    barrier.line = line;
    barrier.first_thread = running.order.thread;
  } else if (line != barrier.line) {
    stop_launch({Kind::barrier_misuse, "reaches this __syncthreads",
                 describe_waiting(barrier.first_thread)});
  }
  barrier.votes += vote;
  wait_at(__builtin_return_address(0));
  return grid.barrier_result;
}

void synchronise_warp(unsigned mask) {
  meet_warp({WarpOperation::synchronise, mask, 0}, __builtin_return_address(0));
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

std::uint64_t shuffle_in_warp(WarpOperation operation, unsigned mask, std::uint64_t bits,
                              unsigned operand, int width) {
  if (width > lanes_per_warp || width < 1 || !std::has_single_bit<unsigned>(width)) {
    stop_launch({Kind::barrier_misuse,
                 fmt::format("shuffle width {} is not a power of two up to 32", width)});
  }
  running.has_shuffled = true;
  const int source = shuffle_source(operation, lane_of(running.order.thread), operand, width);
  return meet_warp({operation, mask, bits, source}, __builtin_return_address(0));
}

void refuse(const char* what) {
  const Fault fault{Kind::unsupported, std::string("the emulator does not support ") + what};
  if (running.on_device()) stop_launch(fault);
  report(fault, "host code", current_trace());
  throw std::runtime_error(fault.what);
}

}  // namespace kassay::emulator

static long long device_cycles = 0;
long long clock64() { return device_cycles += 1 << 20; }
void __nanosleep(unsigned nanoseconds) { device_cycles += 2LL * nanoseconds; }
