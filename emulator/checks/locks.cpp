#include "emulator/checks/locks.hpp"

#include <algorithm>

#include "emulator/runtime/running.hpp"

namespace kassay::emulator {
namespace {

/// A thread's latest exchange, which may have taken a lock.
struct Holder {
  const void* address;
  std::uint64_t open_bits;
  Epoch locked_at, unlocked_at;

  bool holds(const void* lock) const { return lock == address && locked_at > running.order.block; }

  Epoch unlock() {
    address = nullptr;
    unlocked_at = ++running.order.now;
    return locked_at;
  }
};

constinit Holder holders[max_threads_per_block] = {};

}  // namespace

Epoch note_exchange(const void* address, std::uint64_t old_bits, std::uint64_t new_bits) {
  Holder& holder = holders[running.order.thread];
  if (holder.holds(address) && new_bits == holder.open_bits) return holder.unlock();
  holder = {address, old_bits, ++running.order.now, holder.unlocked_at};
  return 0;
}

Epoch note_signal(const void* address) {
  Holder& holder = holders[running.order.thread];
  return holder.holds(address) ? holder.unlock() : 0;
}

void forget_locks() { std::ranges::fill(holders, Holder{}); }

Epoch last_unlock() { return holders[running.order.thread].unlocked_at; }

}  // namespace kassay::emulator
