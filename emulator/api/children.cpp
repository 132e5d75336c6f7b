#include "emulator/api/children.hpp"

#include <algorithm>
#include <boost/icl/interval_set.hpp>
#include <map>
#include <utility>
#include <vector>

#include "emulator/api/call.hpp"
#include "emulator/checks/handover.hpp"
#include "emulator/runtime/running.hpp"

namespace kassay::emulator {
namespace {

using Times = boost::icl::interval_set<Epoch>;

auto between(Epoch start, Epoch end) { return Times::interval_type::right_open(start, end); }

struct Child {
  using Queue = std::pair<cudaStream_t, Epoch>;

  Task task;
  cudaStream_t stream;
  Epoch block, launched;  ///< When its parent's block started, and when that queued it.

  bool is_tail() const { return stream == cudaStreamTailLaunch; }

  /// Each block has a default stream of its own, and nothing waits for what is fired and forgotten.
  Queue queue() const {
    if (stream == nullptr || stream == cudaStreamPerThread) return {nullptr, block};
    return {stream, stream == cudaStreamFireAndForget ? launched : 0};
  }
};

/// Those of the running grid. Never destroyed, since static objects may launch kernels.
std::vector<Child>& queued() {
  static auto& children = *new std::vector<Child>;
  return children;
}

/// A grid that has just ended, and hands out its children one by one.
class Parent {
 public:
  explicit Parent(Times followed) : followed_(std::move(followed)) {
    std::ranges::stable_partition(children_, std::not_fn(&Child::is_tail));
  }

  bool has_more() const { return next_ < children_.size(); }

  /// The next child, and what it follows. The one before has ended, with all its descendants.
  std::pair<Task, Times> take_next(Epoch now) {
    if (next_ > 0) by_queue_[children_[next_ - 1].queue()] += between(last_start_, now);
    last_start_ = now;
    Child& child = children_[next_++];
    Times& earlier = by_queue_[child.queue()];
    earlier += child.is_tail() ? between(start_, now) : between(child.block, child.launched);
    return {std::move(child.task), followed_ + earlier};
  }

 private:
  Times followed_;
  Epoch start_ = running.order.launch, last_start_ = 0;
  std::vector<Child> children_ = std::exchange(queued(), {});
  std::size_t next_ = 0;
  std::map<Child::Queue, Times> by_queue_;
};

void run(const Task& task) try {
  if (sticky_error() == cudaSuccess) task.run();
} catch (const Fault& fault) {
  report(fault, task.label.title(), task.label.origin.trace());
}

}  // namespace

void queue_child(cudaStream_t stream, Task task) {
  queued().push_back({std::move(task), stream, running.order.block, ++running.order.now});
}

void drop_children() { queued().clear(); }

void run_children() {
  static constinit bool is_child = false;
  if (queued().empty() || std::exchange(is_child, true)) return;
  // No recursion, since a chain of tail launches can be of any length.
  std::vector<Parent> ancestors;
  ancestors.emplace_back(Times(between(0, running.order.launch)));
  for (bool has_fenced = false; !ancestors.empty();) {
    if (!ancestors.back().has_more()) {
      ancestors.pop_back();
      continue;
    }
    const Epoch now = running.order.launch = ++running.order.now;
    auto [task, followed] = ancestors.back().take_next(now);
    // Flags are not traced from grid to grid, so any of them may have ordered all that went before.
    has_fenced |= launch_has_fenced;
    if (has_fenced) followed += between(0, now);
    follow_only([&](Epoch epoch) { return boost::icl::contains(followed, epoch); });
    run(task);
    follow_only(nullptr);
    ancestors.emplace_back(std::move(followed));
  }
  is_child = false;
}

}  // namespace kassay::emulator
