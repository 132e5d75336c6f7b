#include "emulator/checks/handover.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "emulator/include/emulated/synchronisation.hpp"
#include "emulator/runtime/scheduler.hpp"

namespace kassay::emulator {
namespace {

constexpr int whole_block = -1;

/// Covers what one thread, or the whole block, did before some time.
struct Fence {
  Access call;
  int thread;
  Epoch before;
  bool is_device_wide;
};

struct Published {
  Epoch to_block = 0, to_device = 0;
};

/// It does not matter which flag a thread has seen, so chains of hand-overs need no tracking.
struct Fences {
  std::vector<Fence> waiting;
  std::map<std::pair<Epoch, int>, Published> published;  ///< By block and thread.
  std::unordered_set<const void*> flags;
  /// When a flag was last seen by each warp, by any, and by any before that one's barrier.
  Epoch seen_by_warp[max_threads_per_block / lanes_per_warp] = {};
  Epoch seen = 0, seen_earlier = 0;

  Epoch seen_by_block() const { return seen < running.order.barrier ? seen : seen_earlier; }
};

Fences& fences() {
  static Fences& only = *new Fences;
  return only;
}

bool is_followed(const Fence& fence) {
  return fence.call.epoch() >= running.order.block && running.order.follows(fence.call, 0);
}

}  // namespace

void forget_fences() {
  if (std::exchange(launch_has_fenced, false)) fences() = {};
}

void fence(bool is_device_wide) {
  Order& order = running.order;
  std::vector<Fence>& waiting = fences().waiting;
  if (!waiting.empty() && waiting.back().call.epoch() < order.block) waiting.clear();
  launch_has_fenced = true;
  const Access call(++order.now, order.thread, Use::atomic, nullptr);
  const int first_lane = order.thread / lanes_per_warp * lanes_per_warp;
  waiting.push_back({call, order.thread, order.now, is_device_wide});
  waiting.push_back({call, whole_block, order.barrier, is_device_wide});
  for (int lane = 0; lane < lanes_per_warp; ++lane) {
    if (order.lanes[lane] <= order.barrier) continue;
    waiting.push_back({call, first_lane + lane, order.lanes[lane], is_device_wide});
  }
}

bool follows_fence() { return std::ranges::any_of(fences().waiting, is_followed); }

void raise_flag(const void* address) {
  const Order& order = running.order;
  const auto publish = [&](const Fence& fence) {
    if (!is_followed(fence)) return false;
    auto& [to_block, to_device] = fences().published[{order.block, fence.thread}];
    to_block = std::max(to_block, fence.before);
    if (fence.is_device_wide) to_device = std::max(to_device, fence.before);
    return true;
  };
  if (std::erase_if(fences().waiting, publish) != 0) fences().flags.insert(address);
}

void see_flag(const void* address) {
  Fences& state = fences();
  if (!state.flags.contains(address)) return;
  state.seen_earlier = state.seen_by_block();
  state.seen = state.seen_by_warp[running.order.thread / lanes_per_warp] = ++running.order.now;
}

bool is_handed_over(const Access& access) {
  const Order& order = running.order;
  const Epoch epoch = access.epoch();
  if (!launch_has_fenced || epoch < order.launch) return false;
  const Fences& state = fences();
  // The lanes of a warp may pass on what one has seen by a shuffle.
  const Epoch seen =
      std::max(state.seen_by_warp[order.thread / lanes_per_warp], state.seen_by_block());
  if (seen < order.block || seen < epoch) return false;
  if (access.use() == Use::atomic || access.use() == Use::poll) return true;
  const Epoch block = start_of_block(epoch);
  return std::ranges::any_of(std::array{access.thread(), whole_block}, [&](int thread) {
    const auto entry = state.published.find({block, thread});
    return entry != state.published.end() &&
           epoch < (block == order.block ? entry->second.to_block : entry->second.to_device);
  });
}

}  // namespace kassay::emulator
