// The race rule: whether an earlier access is ordered before the running thread.
#pragma once

#include <cstdint>
#include <string_view>

#include "emulator/checks/sites.hpp"
#include "emulator/runtime/limits.hpp"

namespace kassay::emulator {

/// Logical time. It advances at the start of each piece of work and each turn of a block, and at
/// each barrier, fence and flag. It goes on from launch to launch, so history needs no clearing.
using Epoch = std::uint64_t;

/// Its steps leave room for the rest of an access, whose word can so be compared with any epoch.
class LogicalClock {
 public:
  static constexpr Epoch step = Epoch{1} << 30;

  Epoch operator++() { return time_ += step; }
  operator Epoch() const { return time_; }

 private:
  Epoch time_ = 0;
};

enum class Use : std::uint8_t {
  read,
  poll,  ///< A volatile read, which may watch what atomics and signals change.
  write,
  signal,  ///< A volatile write after a fence.
  // The rest have a bit of their own, by which the quick check knows that it cannot judge them.
  echo,  ///< An earlier write, whose value another thread has stored again.
  copy,  ///< The write of an asynchronous copy that has not been waited for.
  atomic,
  block_atomic,
};

constexpr bool is_load(Use use) { return use <= Use::poll; }
constexpr bool is_store(Use use) { return use >= Use::write && use <= Use::copy; }
constexpr bool is_atomic(Use use) { return use >= Use::atomic; }

constexpr std::string_view to_string(Use use) {
  if (use == Use::block_atomic) return "block-scoped atomic update";
  if (use == Use::copy) return "unfinished asynchronous copy";
  return is_atomic(use) ? "atomic update" : is_store(use) ? "write" : "read";
}

/// Whether two uses of the same bytes need an order.
constexpr bool conflict(Use earlier, Use later, bool is_same_block) {
  if (earlier == later && (is_load(later) || later == Use::atomic)) return false;  // Most are.
  if (is_load(later) && (is_load(earlier) || earlier == Use::echo)) return false;
  if (is_store(earlier) && is_store(later)) return true;
  const auto is_plain = [](Use use) {
    return use == Use::read || use == Use::write || use == Use::echo;
  };
  return is_plain(earlier) || is_plain(later) ||
         (!is_same_block && (earlier == Use::block_atomic || later == Use::block_atomic));
}

/// One word, because there are three for each element of every buffer.
struct Access {
  static constexpr int use_shift = site_bits, thread_shift = use_shift + 3;
  static constexpr Epoch last_epoch = -LogicalClock::step;
  static_assert(Epoch{max_threads_per_block} << thread_shift == LogicalClock::step);

  std::uint64_t stamp;

  Access() = default;
  Access(Epoch epoch, int thread, Use use, unsigned site = 0)
      : stamp(epoch | std::uint64_t(thread) << thread_shift | std::uint64_t(use) << use_shift |
              site) {}

  Epoch epoch() const { return stamp & -LogicalClock::step; }
  int thread() const { return stamp >> thread_shift & 1023; }
  Use use() const { return static_cast<Use>(stamp >> use_shift & 7); }
  unsigned site_number() const { return stamp % (1 << site_bits); }
  const void* site() const { return sites[site_number()].code; }

  bool shares_moment_with(Access other) const { return (stamp ^ other.stamp) >> thread_shift == 0; }
};

/// Whether this time falls in earlier work that no stream or event orders before the current work.
bool is_concurrent(Epoch epoch);

/// When the block of this launch began that was running at this time.
Epoch start_of_block(Epoch epoch);
bool is_in_running_cluster(Epoch epoch);

/// What is ordered before the running thread.
struct Order {
  LogicalClock now;
  Epoch launch = 0;  ///< When the grid started, or last synchronised.
  Epoch block = 0;   ///< When the block started.
  Epoch turn = 0;    ///< Since when no other block has run.
  Epoch barrier = 0, cluster_barrier = 0;
  /// All that is earlier is ordered before the thread, in global and in shared memory.
  Epoch horizons[2] = {};
  int thread = 0;
  std::uint64_t thread_bits = 0;  ///< The same, where an access has it.
  const Epoch* lanes = nullptr;  ///< For each lane of its warp, when a __syncwarp last joined them.

  void select(int number) {
    thread = number;
    thread_bits = std::uint64_t(number) << Access::thread_shift;
  }

  bool is_own_block(Epoch epoch) const {
    return epoch >= turn || (epoch >= block && start_of_block(epoch) == block);
  }

  bool is_past(Epoch epoch, Epoch horizon) const {
    return epoch < horizon || (epoch < launch && !is_concurrent(epoch));
  }

  /// The commonest ways to follow an access.
  [[gnu::always_inline]] bool plainly_follows(Access access, Epoch horizon) const {
    constexpr std::uint64_t thread_mask = LogicalClock::step - (1 << Access::thread_shift);
    const std::uint64_t stamp = access.stamp;
    return stamp < horizon ||
           (stamp >= turn && (stamp < barrier || (stamp & thread_mask) == thread_bits));
  }

  bool follows(Access access, Epoch horizon) const {
    const Epoch epoch = access.epoch();
    if (epoch < horizon) return true;
    if (epoch < launch) return !is_concurrent(epoch);
    if (epoch < cluster_barrier && is_in_running_cluster(epoch)) return true;
    if (!is_own_block(epoch)) return false;
    const int other = access.thread();
    return epoch < barrier || other == thread ||
           (other / lanes_per_warp == thread / lanes_per_warp &&
            epoch < lanes[other % lanes_per_warp]);
  }

  /// Whether such a use needs an order with the access, and no barrier or stream gives one.
  [[gnu::always_inline]] bool races(Access access, Use use, Epoch horizon) const {
    const Use earlier = access.use();
    if (earlier == Use::copy) return true;
    const bool has_scope = earlier == Use::block_atomic || use == Use::block_atomic;
    return conflict(earlier, use, !has_scope || is_own_block(access.epoch())) &&
           !follows(access, horizon);
  }
};

}  // namespace kassay::emulator
