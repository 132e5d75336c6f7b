#include "emulator/runtime/work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>

#include "emulator/runtime/scheduler.hpp"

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

const Work* concurrent_at(Epoch epoch) {
  const auto later = std::ranges::upper_bound(concurrent, epoch, {}, &Work::start);
  const bool found = later != concurrent.begin() && epoch <= (*std::prev(later))->end;
  return found ? *std::prev(later) : nullptr;
}

void take_view(const Clock& clock) {
  concurrent.clear();
  for (auto& [timeline, queue] : unfinished()) {
    const Epoch known = clock.at(timeline);
    for (auto work = queue.rbegin(); work != queue.rend() && work->start > known; ++work) {
      concurrent.push_back(&*work);
    }
  }
  std::ranges::sort(concurrent, {}, &Work::start);
  for (Work* work : concurrent) {
    for (const auto& [buffer, offset, bytes, use] : std::exchange(work->ranges, {})) {
      buffer->history.backdate(offset, bytes, Access(work->start, 0, use, nullptr));
    }
  }
  Order& order = running.order;
  order.launch = order.block = order.barrier = ++order.now;
  order.settled = concurrent.empty() ? order.launch : concurrent.front()->start;
  order.thread = 0;
}

std::string name_of(Timeline timeline) {
  const std::string stream =
      timeline.stream == 0 ? "the default stream" : fmt::format("stream {}", timeline.stream);
  return timeline.branch == 0 ? stream : "a branch of a graph in " + stream;
}

}  // namespace

Epoch Clock::at(Timeline timeline) const {
  const auto entry = std::ranges::find(entries_, timeline, &std::pair<Timeline, Epoch>::first);
  return entry == entries_.end() ? 0 : entry->second;
}

void Clock::advance(Timeline timeline, Epoch epoch) {
  for (auto& [known, time] : entries_) {
    if (known != timeline) continue;
    time = std::max(time, epoch);
    return;
  }
  std::erase_if(entries_, [](const auto& entry) { return !unfinished().contains(entry.first); });
  entries_.emplace_back(timeline, epoch);
}

void Clock::join(const Clock& other) {
  for (const auto& [timeline, epoch] : other.entries_) {
    if (unfinished().contains(timeline)) advance(timeline, epoch);
  }
}

CurrentWork::CurrentWork(Timeline timeline, Clock& clock, const Label& label) {
  std::deque<Work>& queue = unfinished()[timeline];
  if (queue.size() == queue_length) queue.pop_front();
  take_view(clock);
  is_host_view = false;
  current = &queue.emplace_back(Work{label, timeline, running.order.now, running.order.now});
  clock.advance(timeline, current->start);
}

CurrentWork::~CurrentWork() { std::exchange(current, nullptr)->end = running.order.now; }

bool is_concurrent(Epoch epoch) { return concurrent_at(epoch) != nullptr; }

void touch(Buffer& buffer, std::size_t offset, std::size_t bytes, Use use, std::string_view role) {
  if (concurrent.empty()) {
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
  const Access access(order.now, 0, use, nullptr);
  if (const Access* rival = buffer.history.record(offset, bytes, access, order, order.settled)) {
    throw Fault{Kind::race, buffer.describe(role, offset, bytes), describe_rival(*rival)};
  }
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
    const Epoch known = clock.at(timeline);
    while (!queue.empty() && queue.front().start <= known) queue.pop_front();
  }
  std::erase_if(unfinished(), [](const auto& entry) { return entry.second.empty(); });
  is_host_view = false;
}

void finish_all() {
  unfinished().clear();
  is_host_view = false;
}

bool poll(const Clock& clock) {
  bool is_ready = true;
  for (auto& [timeline, queue] : unfinished()) {
    const Epoch known = clock.at(timeline);
    for (Work& work : queue) {
      if (work.start <= known) is_ready &= std::exchange(work.was_polled, true);
    }
  }
  if (is_ready) finish(clock);
  return is_ready;
}

bool take_host_view() {
  if (current != nullptr || unfinished().empty()) return false;
  if (!std::exchange(is_host_view, true)) take_view({});
  return true;
}

std::string describe_rival(const Access& rival) {
  const std::string start =
      fmt::format("\n  is not ordered with the {} by ", to_string(rival.use()));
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
