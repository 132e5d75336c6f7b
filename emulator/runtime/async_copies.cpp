// Asynchronous copies in device code, and the mbarriers that can wait for them.
#include <algorithm>
#include <cstring>
#include <iterator>
#include <utility>

#include "emulator/checks/access.hpp"
#include "emulator/include/emulated/cooperation.hpp"
#include "emulator/runtime/block.hpp"

namespace kassay::emulator {
namespace {

using Mbarrier = Meetings::Mbarrier;

Buffer* buffer_of(const void* address, std::size_t bytes) {
  Buffer* buffer = find_shared(address);
  if (buffer == nullptr) buffer = find_buffer(address);
  return buffer != nullptr && buffer->holds(buffer->offset_of(address), bytes) ? buffer : nullptr;
}

template <class Action>
void for_each_cell(const AsyncCopy& copy, Action action) {
  Buffer* const buffer = running.checks_order ? buffer_of(copy.target, copy.bytes) : nullptr;
  if (buffer != nullptr)
    buffer->history.for_each_cell(buffer->offset_of(copy.target), copy.bytes, action);
}

/// The bytes move at once. Only the history says that they have not.
AsyncCopy start_copy(void* target, const void* source, std::size_t bytes, std::size_t source_bytes,
                     const void* site) {
  source_bytes = std::min(source_bytes, bytes);
  if (source_bytes != 0) check_access(source, source_bytes, Use::read, site);
  if (bytes != 0) check_access(target, bytes, Use::write, site);
  std::memmove(target, source, source_bytes);
  std::memset(static_cast<char*>(target) + source_bytes, 0, bytes - source_bytes);
  const Order& order = running.order;
  const AsyncCopy copy{target, bytes, {order.now, order.thread, Use::write, number_of(site)}};
  for_each_cell(copy, [&](Cell& cell) {
    cell.others[0] = {order.now, order.thread, Use::copy, number_of(site)};
  });
  return copy;
}

/// As if the running thread wrote its target now.
AsyncCopy restamped(AsyncCopy copy) {
  copy.write = {running.order.now, running.order.thread, Use::write, copy.write.site_number()};
  return copy;
}

Mbarrier& mbarrier_at(const void* address, const void* site) {
  check_access(address, 8, Use::block_atomic, site);
  auto& mbarriers = Meetings::of_block().mbarriers;
  if (const auto known = mbarriers.find(address); known != mbarriers.end()) return known->second;
  if (const Buffer* buffer = find_shared(address);
      buffer != nullptr && buffer != find_buffer(address)) {
    refuse("an mbarrier in another block of the cluster");
  }
  end_thread_at(Kind::barrier_misuse, site, [] { return "the mbarrier has not been initialised"; });
}

void end_phase_if_due(Mbarrier& barrier) {
  ++running.news;
  if (barrier.pending != 0 || barrier.bytes != 0) return;
  barrier.pending = barrier.expected;
  ++barrier.phases;
  // Copies that no thread has waited for end with the next phase.
  if (barrier.last)
    std::ranges::move(barrier.last->copies, std::back_inserter(barrier.phase->copies));
  barrier.phase->last_added = nullptr;
  barrier.last = std::exchange(barrier.phase, std::make_shared<Phase>());
}

}  // namespace

void AsyncCopy::finish() const {
  for_each_cell(*this, [&](Cell& cell) {
    if (cell.others[0].use() != Use::copy) return;
    cell.others[0] = {};
    cell.write = write;
  });
}

void copy_async(void* target, const void* source, std::size_t bytes, std::size_t source_bytes) {
  const AsyncCopy copy =
      start_copy(target, source, bytes, source_bytes, __builtin_return_address(0));
  Meetings::of_block().own().copies.push_back(copy);
}

void commit_copies() {
  Meetings::Member& own = Meetings::of_block().own();
  for (AsyncCopy& copy : own.copies) copy.group = std::min(copy.group, own.commits);
  ++own.commits;
}

void wait_for_copies(unsigned groups_left) {
  Meetings::Member& own = Meetings::of_block().own();
  const unsigned done = own.commits - std::min(groups_left, own.commits);
  std::erase_if(own.copies, [&](const AsyncCopy& copy) {
    if (copy.group < done) restamped(copy).finish();
    return copy.group < done;
  });
}

void end_copies_with(void* barrier) {
  Phase& phase = *mbarrier_at(barrier, __builtin_return_address(0)).phase;
  for (const AsyncCopy& copy : std::exchange(Meetings::of_block().own().copies, {})) {
    phase.copies.push_back(restamped(copy));
  }
  phase.arrive();
}

void copy_in_bulk(void* target, const void* source, std::size_t bytes, void* address) {
  const void* const site = __builtin_return_address(0);
  Mbarrier& barrier = mbarrier_at(address, site);
  barrier.phase->copies.push_back(start_copy(target, source, bytes, bytes, site));
  barrier.phase->arrive();
  barrier.bytes -= static_cast<std::int64_t>(bytes);
  end_phase_if_due(barrier);
}

void start_mbarrier(void* barrier, unsigned arrivals) {
  check_access(barrier, 8, Use::write, __builtin_return_address(0));
  Meetings::of_block().mbarriers.insert_or_assign(barrier, Mbarrier{arrivals, arrivals});
}

void end_mbarrier(void* barrier) { Meetings::of_block().mbarriers.erase(barrier); }

std::uint64_t arrive_at_mbarrier(void* address, unsigned arrivals, bool drops_out) {
  const void* const site = __builtin_return_address(0);
  Mbarrier& barrier = mbarrier_at(address, site);
  if (arrivals > barrier.pending) {
    end_thread_at(Kind::barrier_misuse, site,
                  [] { return "more threads arrive than the mbarrier expects"; });
  }
  const std::uint64_t token = barrier.pending << 32 | barrier.phases % 2;
  barrier.phase->arrive();
  barrier.pending -= arrivals;
  if (drops_out) barrier.expected -= arrivals;
  end_phase_if_due(barrier);
  return token;
}

void expect_at_mbarrier(void* address, std::int64_t bytes) {
  Mbarrier& barrier = mbarrier_at(address, __builtin_return_address(0));
  barrier.bytes += bytes;
  end_phase_if_due(barrier);
}

bool test_mbarrier(void* address, unsigned parity) {
  const void* const site = __builtin_return_address(0);
  if (mbarrier_at(address, site).phases % 2 == parity % 2) pause_thread(site, address);
  const Mbarrier& barrier = mbarrier_at(address, site);
  if (barrier.phases % 2 == parity % 2) return false;
  if (barrier.last) Meetings::of_block().pass(barrier.last);
  return true;
}

}  // namespace kassay::emulator
