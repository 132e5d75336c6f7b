#include "emulator/runtime/meetings.hpp"

#include <algorithm>
#include <utility>

#include "emulator/checks/handover.hpp"
#include "emulator/include/emulated/cooperation.hpp"
#include "emulator/runtime/block.hpp"

namespace kassay::emulator {
namespace {

void add_times(std::vector<Epoch>& times, const std::vector<Epoch>& more) {
  std::ranges::transform(times, more, times.begin(), std::ranges::max);
}

struct GridBarrier {
  std::size_t arrived = 0, phases = 0;
  Epoch last_arrival = 0;
};

constinit GridBarrier grid_barrier;

/// No line of a program has these numbers.
constexpr int line_before_grid = -1, line_after_grid = -2, line_of_cluster = -3;

/// The last block to get here calls `open`.
void meet_grid(const void* site, void (*open)()) {
  if (!is_cooperative()) {
    stop_launch(
        {Kind::barrier_misuse, "the grid synchronises, but its launch was not cooperative"});
  }
  wait_for_block(line_before_grid, site);
  if (running.order.thread == running_block().last_barrier.first_thread) {
    const std::size_t phases = grid_barrier.phases;
    ++running.news;
    if (++grid_barrier.arrived == running_grid().blocks()) {
      grid_barrier.arrived = 0;
      ++grid_barrier.phases;
      open();
    }
    while (grid_barrier.phases == phases) pause_thread(site);
  }
  wait_for_block(line_after_grid, site);
}

void note_arrival() { grid_barrier.last_arrival = ++running.order.now; }

void follow_arrival() {
  Order& order = running.order;
  const bool has_concurrent_work = order.horizons[0] < order.launch;
  order.launch = grid_barrier.last_arrival;
  if (!has_concurrent_work) order.horizons[0] = order.launch;
}

}  // namespace

Knowledge knowledge() {
  return running_block().meetings ? running_block().meetings->own().knowledge : nullptr;
}

bool has_met(Access earlier) {
  Meetings* const meetings = running_block().meetings.get();
  if (meetings == nullptr || !meetings->own().knowledge) return false;
  return running.order.is_own_block(earlier.epoch()) &&
         earlier.epoch() < (*meetings->own().knowledge)[earlier.thread()];
}

void Phase::arrive() {
  Order& order = running.order;
  times.resize(running_block().threads.size());
  const Knowledge& known = Meetings::of_block().own().knowledge;
  if (known && known != last_added) add_times(times, *(last_added = known));
  const int first = order.thread / lanes_per_warp * lanes_per_warp;
  for (int other = first; other < std::min<int>(first + lanes_per_warp, times.size()); ++other) {
    times[other] = std::max(times[other], order.lanes[other - first]);
  }
  times[order.thread] = ++order.now;
}

Meetings& Meetings::of_block() {
  Block& block = running_block();
  if (!block.meetings) {
    block.meetings = std::make_unique<Meetings>();
    block.meetings->members.resize(block.threads.size());
  }
  return *block.meetings;
}

Meetings::Member& Meetings::own() { return members[running.order.thread]; }

void Meetings::learn(const Knowledge& news) {
  Knowledge& known = own().knowledge;
  if (!news || news == known) return;
  if (known != old_ || news != news_) {
    std::vector<Epoch> sum = *news;
    if (known) add_times(sum, *known);
    old_ = known;
    news_ = news;
    sum_ = sum == *news             ? news
           : known && sum == *known ? known
                                    : std::make_shared<std::vector<Epoch>>(std::move(sum));
  }
  known = sum_;
}

void Meetings::pass(const std::shared_ptr<Phase>& phase) {
  for (const AsyncCopy& copy : std::exchange(phase->copies, {})) copy.finish();
  if (!phase->times.empty()) learn(Knowledge(phase, &phase->times));
}

void Meetings::share_in_warp(unsigned lanes) {
  const int first = running.order.thread / lanes_per_warp * lanes_per_warp;
  for_each_lane(lanes, [&](int lane) {
    if (first + lane < std::ssize(members)) learn(members[first + lane].knowledge);
  });
}

void Meetings::end_thread() {
  for (const AsyncCopy& copy : std::exchange(own().copies, {})) copy.finish();
}

void Meetings::end_block() {
  for (const auto& [address, barrier] : mbarriers) {
    for (const AsyncCopy& copy : barrier.phase->copies) copy.finish();
    if (barrier.last) std::ranges::for_each(barrier.last->copies, &AsyncCopy::finish);
  }
}

int meet_at_barrier(unsigned number, unsigned threads, bool waits, bool vote) {
  Meetings& meetings = Meetings::of_block();
  std::shared_ptr<Phase>& open = meetings.barriers[number];
  if (!open) open = std::make_shared<Phase>();
  const std::shared_ptr<Phase> phase = open;
  phase->arrive();
  phase->votes += vote;
  if (std::cmp_greater_equal(++phase->arrived,
                             std::min<std::size_t>(threads, meetings.members.size()))) {
    phase->has_ended = true;
    phase->last_added = nullptr;
    open = nullptr;
    ++running.news;
  }
  if (!waits) return 0;
  while (!phase->has_ended) pause_thread(__builtin_return_address(0));
  meetings.pass(phase);
  return phase->votes;
}

void prepare_grid_barrier() { grid_barrier = {}; }

bool is_cooperative() { return running_grid().is_cooperative; }

void wait_for_grid(const void* site) {
  meet_grid(site, [] {
    note_arrival();
    follow_arrival();
    forget_fences();
  });
}

void synchronise_grid() { wait_for_grid(__builtin_return_address(0)); }

// Blocks meet at both halves, so that one time divides what the barrier orders from what it does
// not.
void arrive_in_grid() { meet_grid(__builtin_return_address(0), note_arrival); }
void wait_in_grid() { meet_grid(__builtin_return_address(0), follow_arrival); }

void arrive_in_cluster() {
  if (running_grid().cluster_size() == 1) return;
  Meetings::of_block().own().cluster_arrival = ++running.order.now;
  ++running_block().cluster->arrived;
  ++running.news;
}

void wait_in_cluster() {
  const void* const site = __builtin_return_address(0);
  const Grid& grid = running_grid();
  if (grid.cluster_size() == 1) return wait_for_block(line_of_cluster, site);
  Cluster& cluster = *running_block().cluster;
  while (cluster.passed < Meetings::of_block().own().cluster_arrival) {
    if (cluster.arrived + cluster.ended < grid.cluster_size() * grid.block_size()) {
      pause_thread(site);
    } else {
      cluster.arrived = 0;
      cluster.passed = ++running.order.now;
    }
  }
  running.order.cluster_barrier = cluster.passed;
}

}  // namespace kassay::emulator
