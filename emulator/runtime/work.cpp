#include "emulator/runtime/work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>

#include "emulator/checks/locks.hpp"
#include "emulator/runtime/running.hpp"
#include "emulator/runtime/turns.hpp"

namespace kassay::emulator {
namespace {

struct Range {
  Buffer* buffer;
  std::size_t offset, bytes;
  Use use;
};

struct Work {
  Label label;
  Timeline timeline;
  std::uint64_t number;
  Epoch start, end;
  /// Kept out of the buffers' history, which is costly, until some work is concurrent with this.
  std::vector<Range> ranges = {};
  bool was_polled = false;
};

/// A device's queue is finite too: when it is full, the host waits for the oldest work.
constexpr std::size_t queue_length = 1024;

/// Never destroyed, since static objects may call CUDA.
std::map<Timeline, std::deque<Work>>& unfinished() {
  static auto& by_timeline = *new std::map<Timeline, std::deque<Work>>;
  return by_timeline;
}

constinit Work* current = nullptr;

/// The unfinished work that the running order does not follow, earliest first.
constinit std::vector<Work*> concurrent;
constinit bool is_host_view = false;

std::function<bool(Epoch)>& followed_by_child() {
  static auto& test = *new std::function<bool(Epoch)>;
  return test;
}

const Work* concurrent_at(Epoch epoch) {
  const auto later = std::ranges::upper_bound(concurrent, epoch, {}, &Work::start);
  const bool found = later != concurrent.begin() && epoch <= (*std::prev(later))->end;
  return found ? *std::prev(later) : nullptr;
}

/// An access has room for only so many epochs. What is unfinished by then counts as waited for.
void start_time_again() {
  for (auto& [timeline, queue] : unfinished()) queue.clear();
  running.order.now = {};
  work_numbers.first_of_era = work_numbers.current;
  forget_locks();
}

void take_view(const Clock& clock) {
  work_numbers.oldest_unfinished = work_numbers.current += WorkNumbers::step;
  if (running.order.now > Access::last_epoch / 2) start_time_again();
  concurrent.clear();
  for (auto& [timeline, queue] : unfinished()) {
    if (queue.empty()) continue;
    work_numbers.oldest_unfinished = std::min(work_numbers.oldest_unfinished, queue.front().number);
    const std::uint64_t known = clock.at(timeline);
    for (auto work = queue.rbegin(); work != queue.rend() && work->number > known; ++work) {
      concurrent.push_back(&*work);
    }
  }
  std::ranges::sort(concurrent, {}, &Work::start);
  for (Work* work : concurrent) {
    for (const auto& [buffer, offset, bytes, use] : std::exchange(work->ranges, {})) {
      buffer->history.backdate(offset, bytes, Access(work->start, 0, use));
    }
  }
  Order& order = running.order;
  order.launch = order.block = order.turn = order.barrier = ++order.now;
  order.cluster_barrier = 0;
  order.horizons[0] = concurrent.empty() ? order.launch : concurrent.front()->start;
  order.select(0);
}

std::string name_of(Timeline timeline) {
  const std::string stream = timeline.stream == 0 ? "the default stream"
                             : timeline.stream < 0
                                 ? fmt::format("the default stream of device {}", -timeline.stream)
                                 : fmt::format("stream {}", timeline.stream);
  return timeline.branch == 0 ? stream : "a branch of a graph in " + stream;
}

}  // namespace

std::uint64_t Clock::at(Timeline timeline) const {
  const auto entry =
      std::ranges::find(entries_, timeline, &std::pair<Timeline, std::uint64_t>::first);
  return entry == entries_.end() ? 0 : entry->second;
}

void Clock::advance(Timeline timeline, std::uint64_t number) {
  for (auto& [known, latest] : entries_) {
    if (known != timeline) continue;
    latest = std::max(latest, number);
    return;
  }
  std::erase_if(entries_, [](const auto& entry) { return !unfinished().contains(entry.first); });
  entries_.emplace_back(timeline, number);
}

void Clock::join(const Clock& other) {
  for (const auto& [timeline, number] : other.entries_) {
    if (unfinished().contains(timeline)) advance(timeline, number);
  }
}

CurrentWork::CurrentWork(Timeline timeline, Clock& clock, const Label& label) {
  std::deque<Work>& queue = unfinished()[timeline];
  if (queue.size() == queue_length) queue.pop_front();
  take_view(clock);
  is_host_view = false;
  current = &queue.emplace_back(
      Work{label, timeline, work_numbers.current, running.order.now, running.order.now});
  has_unfinished_work = true;
  clock.advance(timeline, current->number);
}

CurrentWork::~CurrentWork() { std::exchange(current, nullptr)->end = running.order.now; }

void follow_only(std::function<bool(Epoch)> is_followed) {
  followed_by_child() = std::move(is_followed);
}

bool is_in_related_grid(Epoch epoch) {
  return followed_by_child() && epoch < running.order.launch && !followed_by_child()(epoch);
}

bool is_concurrent(Epoch epoch) {
  return concurrent_at(epoch) != nullptr || is_in_related_grid(epoch);
}

void touch(Buffer& buffer, std::size_t offset, std::size_t bytes, Use use, std::string_view role) {
  if (concurrent.empty() && !followed_by_child()) {
    std::vector<Range>& ranges = current->ranges;
    if (Range* last = ranges.empty() ? nullptr : &ranges.back();
        last && last->buffer == &buffer && last->use == use &&
        last->offset + last->bytes == offset) {
      last->bytes += bytes;
    } else {
      ranges.push_back({&buffer, offset, bytes, use});
    }
    return;
  }
  const Order& order = running.order;
  if (const auto rival = buffer.history.record(offset, bytes, {order.now, 0, use}, order)) {
    report_in_work({.kind = Kind::race,
                    .what = buffer.describe(role, offset, bytes),
                    .other_side = describe_rival(*rival),
                    .other_site = rival->site()});
  }
}

void report_in_work(Fault fault) {
  fault.is_acceptable = true;
  const Trace origin = current->label.origin.trace();
  report(fault, current->label.title(), origin.empty() ? current_trace() : origin);
}

void forget(const Buffer& buffer) {
  for (auto& [timeline, queue] : unfinished()) {
    for (Work& work : queue) {
      std::erase_if(work.ranges, [&](const Range& range) { return range.buffer == &buffer; });
    }
  }
}

void finish(const Clock& clock) {
  for (auto& [timeline, queue] : unfinished()) {
    const std::uint64_t known = clock.at(timeline);
    while (!queue.empty() && queue.front().number <= known) queue.pop_front();
  }
  std::erase_if(unfinished(), [](const auto& entry) { return entry.second.empty(); });
  has_unfinished_work = !unfinished().empty();
  is_host_view = false;
}

void finish_all() {
  unfinished().clear();
  has_unfinished_work = false;
  is_host_view = false;
}

bool poll(const Clock& clock) {
  bool is_ready = true;
  for (auto& [timeline, queue] : unfinished()) {
    const std::uint64_t known = clock.at(timeline);
    for (Work& work : queue) {
      if (work.number <= known) is_ready &= std::exchange(work.was_polled, true);
    }
  }
  if (is_ready) finish(clock);
  return is_ready;
}

bool take_host_view() {
  if (current != nullptr) return current->label.is_quiet_host_code;
  if (unfinished().empty()) return false;
  if (!std::exchange(is_host_view, true)) take_view({});
  return true;
}

std::string describe_rival(const Access& rival) {
  const std::string start =
      fmt::format("\n  is not ordered with the {} by ", to_string(rival.use()));
  if (is_in_related_grid(rival.epoch())) {
    return fmt::format("{}{}, or by other work that it queued{}", start, current->label.title(),
                       describe(trace_of(rival.site())));
  }
  const Work* const work = concurrent_at(rival.epoch());
  if (work == nullptr) {
    return start + describe_thread(rival.epoch(), rival.thread()) +
           describe(trace_of(rival.site()));
  }
  return fmt::format(
      "{}{} in {}{}\n  {}", start, work->label.title(), name_of(work->timeline),
      describe(work->label.is_kernel ? trace_of(rival.site()) : work->label.origin.trace()),
      current == nullptr ? "and the host has not waited for that"
                         : "and nothing makes " + name_of(current->timeline) + " wait for that");
}

}  // namespace kassay::emulator
