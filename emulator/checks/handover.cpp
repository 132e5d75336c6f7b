#include "emulator/checks/handover.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "emulator/checks/locks.hpp"
#include "emulator/include/emulated/synchronisation.hpp"
#include "emulator/runtime/meetings.hpp"
#include "emulator/runtime/running.hpp"
#include "emulator/runtime/turns.hpp"

namespace kassay::emulator {
namespace {

/// A point in one thread's run, with what barriers order before it.
struct Moment {
  Epoch epoch, block, turn, barrier;
  int thread;
  Knowledge met;
  std::vector<Epoch> lanes = {};  ///< Empty if no __syncwarp has come since the barrier.

  static Moment now() {
    Order& order = running.order;
    Moment moment{++order.now, order.block, order.turn, order.barrier, order.thread, knowledge()};
    if (order.lanes[order.thread % lanes_per_warp] > order.barrier) {
      moment.lanes.assign(order.lanes, order.lanes + lanes_per_warp);
    }
    return moment;
  }

  bool shares_warp_with(int other) const {
    return other / lanes_per_warp == thread / lanes_per_warp;
  }

  bool is_earlier_in_block(Epoch time) const {
    return time < epoch && (time >= turn || (time >= block && start_of_block(time) == block));
  }

  bool follows(Epoch time, int other) const {
    if (!is_earlier_in_block(time)) return false;
    return time < barrier || other == thread || (met && time < (*met)[other]) ||
           (!lanes.empty() && shares_warp_with(other) && time < lanes[other % lanes_per_warp]);
  }

  /// The lanes of a warp may also pass on by a shuffle what one of them has seen.
  bool may_know_of(Epoch time, int other) const {
    return is_earlier_in_block(time) &&
           (time < barrier || shares_warp_with(other) || (met && time < (*met)[other]));
  }
};

struct Fence : Moment {
  bool is_device_wide;
};

struct Release : Moment {
  Epoch locked_at;  ///< If it opens a lock, when the thread took that. Otherwise zero.
};

struct Flag {
  std::vector<Release> releases;
  bool is_lock = false;
};

struct Sighting {
  Epoch epoch;
  int thread;
  const void* flag;
};

/// Each list is in the order of time.
struct Events {
  std::vector<Fence> fences;
  std::vector<Sighting> sightings;
  std::unordered_map<const void*, Flag> flags;
};

Events& events() {
  static Events& only = *new Events;
  return only;
}

template <class Event>
std::span<const Event> between(const std::vector<Event>& list, Epoch after, Epoch before) {
  const auto first = std::ranges::upper_bound(list, after, {}, &Event::epoch);
  return {first, std::ranges::lower_bound(first, list.end(), before, {}, &Event::epoch)};
}

/// The event that serves is nearly always at one of the ends.
template <class Event, class Condition>
bool any_from_both_ends(std::span<const Event> list, Condition condition) {
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (condition(list[i % 2 == 0 ? i / 2 : list.size() - 1 - i / 2])) return true;
  }
  return false;
}

/// Whether a fence of at least this scope, between the two times, meets the condition.
template <class Condition>
bool any_fence(Epoch after, Epoch before, bool is_device_wide, Condition condition) {
  return any_from_both_ends(between(events().fences, after, before), [&](const Fence& fence) {
    return (fence.is_device_wide || !is_device_wide) && condition(fence);
  });
}

bool follows_fence(const Moment& moment, Epoch after) {
  return any_fence(std::max(after, moment.block), moment.epoch, false,
                   [&](const Fence& fence) { return moment.follows(fence.epoch, fence.thread); });
}

/// Whether a release passes on an access that its own block made.
bool covers(const Release& release, const Access& access, bool is_device_wide) {
  const Epoch epoch = access.epoch();
  if (access.use() == Use::poll) return release.follows(epoch, access.thread());
  // The threads could have taken the lock in the other order, where this one had to acquire.
  const bool is_locked = release.locked_at != 0 && epoch >= release.locked_at;
  if (is_locked && !is_atomic(access.use()) &&
      !any_fence(release.locked_at, epoch + 1, is_device_wide,
                 [&](const Fence& fence) { return fence.block == release.block; })) {
    return false;
  }
  return any_fence(epoch, release.epoch, is_device_wide, [&](const Fence& fence) {
    return fence.follows(epoch, access.thread()) && release.follows(fence.epoch, fence.thread);
  });
}

/// Whether a release passes on what a sighting in its own block learnt.
bool covers(const Release& release, const Sighting& sighting, bool is_device_wide) {
  return any_fence(sighting.epoch, release.epoch, is_device_wide, [&](const Fence& fence) {
    return fence.may_know_of(sighting.epoch, sighting.thread) &&
           release.follows(fence.epoch, fence.thread);
  });
}

struct Step {
  const Sighting* sighting;
  bool is_local;  ///< Only releases by the sighting's own block count.
};

/// Walks back from a sighting to an access, through the releases that each sighting saw.
class Search {
 public:
  explicit Search(const Access& access)
      : access_(access), block_(start_of_block(access.epoch())), end_(end_of_turns(block_)) {}

  bool reaches_access(const Step& start) {
    pending_ = {start};
    while (!pending_.empty()) {
      const Step step = pending_.back();
      pending_.pop_back();
      if (take(step)) return true;
    }
    return false;
  }

 private:
  bool take(const Step& step) {
    const Sighting& sighting = *step.sighting;
    const Epoch block = start_of_block(sighting.epoch);
    const Epoch after = std::max(access_.epoch(), step.is_local ? block : 0);
    const std::vector<Release>& releases = events().flags.at(sighting.flag).releases;
    for (const Release& release : between(releases, after, std::min(sighting.epoch, end_))) {
      if (release.block == block_ && covers(release, access_, block != block_)) return true;
    }
    Epoch& searched = searched_[{sighting.flag, block, step.is_local}];
    for (const Release& release : between(releases, std::max(after, searched), sighting.epoch)) {
      const Epoch start = std::max(release.block, access_.epoch());
      for (const Sighting& earlier : between(events().sightings, start, release.epoch)) {
        // An earlier sighting of this flag adds only what another block released to itself.
        const bool is_same_flag = earlier.flag == sighting.flag;
        if (is_same_flag && release.block == block) continue;
        if (covers(release, earlier, release.block != block)) {
          pending_.push_back({&earlier, is_same_flag});
        }
      }
    }
    searched = std::max(searched, sighting.epoch);
    return false;
  }

  const Access& access_;
  Epoch block_, end_;  ///< Of the access's block.
  std::vector<Step> pending_;
  /// By flag, sighting block and `is_local`: the time up to which releases have been followed.
  std::map<std::tuple<const void*, Epoch, bool>, Epoch> searched_;
};

bool has_acquired(const Moment& now, const Sighting& sighting, bool is_device_wide) {
  if (!is_device_wide && sighting.epoch < now.barrier) return true;
  return any_fence(sighting.epoch, now.epoch, is_device_wide, [&](const Fence& fence) {
    return fence.may_know_of(sighting.epoch, sighting.thread) &&
           now.may_know_of(fence.epoch, fence.thread);
  });
}

}  // namespace

void forget_fences() {
  if (std::exchange(launch_has_fenced, false)) events() = {};
}

void fence(bool is_device_wide) {
  if (!running.on_device()) return;
  launch_has_fenced = true;
  events().fences.push_back({Moment::now(), is_device_wide});
}

bool is_ready_to_release() { return follows_fence(Moment::now(), last_unlock()); }

void see_flag(const void* address) {
  if (!events().flags.contains(address)) return;
  events().sightings.push_back({++running.order.now, running.order.thread, address});
}

void raise_flag(const void* address, Epoch locked_at) {
  Moment now = Moment::now();
  if (!follows_fence(now, 0)) return;
  Flag& flag = events().flags[address];
  flag.releases.push_back({std::move(now), locked_at});
  flag.is_lock |= locked_at != 0;
}

bool is_handed_over(const Access& earlier, const void* address, Use use) {
  if (!launch_has_fenced || earlier.epoch() < running.order.launch) return false;
  const Moment now = Moment::now();
  const bool changed_flag = is_atomic(earlier.use()) || earlier.use() == Use::signal;
  const auto sightings =
      between(events().sightings, std::max(earlier.epoch(), now.block), now.epoch);
  Search search(earlier);
  return any_from_both_ends(sightings, [&](const Sighting& sighting) {
    if (!now.may_know_of(sighting.epoch, sighting.thread)) return false;
    if (changed_flag && sighting.flag == address) return true;
    // Only a plain read can be served from a stale cache, but a lock must fence its stores too.
    const bool must_acquire =
        use == Use::read || (is_store(use) && events().flags.at(sighting.flag).is_lock);
    if (!must_acquire || has_acquired(now, sighting, true)) {
      return search.reaches_access({&sighting, false});
    }
    return has_acquired(now, sighting, false) && search.reaches_access({&sighting, true});
  });
}

}  // namespace kassay::emulator
