#include "emulator/checks/races.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "emulator/checks/handover.hpp"
#include "emulator/memory/shared_memory.hpp"
#include "emulator/runtime/block.hpp"
#include "emulator/runtime/faults.hpp"
#include "emulator/runtime/meetings.hpp"
#include "emulator/runtime/running.hpp"
#include "emulator/runtime/work.hpp"

namespace kassay::emulator {
namespace {

struct Conflict {
  const Buffer* buffer;
  std::size_t offset, size;
  Access access, rival;

  const char* data() const { return reinterpret_cast<const char*>(buffer->start + offset); }
  const void* site_of_read() const { return (is_atomic(rival.use()) ? access : rival).site(); }
  std::string what() const { return buffer->describe(to_string(access.use()), offset, size); }
  void report_later() const {
    go_on_after_earlier_race(access, rival, [&] { return what(); });
  }
};

constinit Conflict unconfirmed_store = {};
constinit std::vector<char> bytes_before_store;

/// Of this launch: the reads that led to an atomicCAS, and each read's first rival among atomics.
constinit std::vector<const void*> guess_sites;
constinit std::vector<Conflict> possible_guesses;

void expect_same_value(const Conflict& conflict) {
  unconfirmed_store = conflict;
  bytes_before_store.assign(conflict.data(), conflict.data() + conflict.size);
  has_unconfirmed_store = true;
  std::vector<Access>& stores = running_block().like_stores[conflict.data()];
  if (!stores.empty() && stores.back().epoch() < running.order.barrier) stores.clear();
  if (stores.empty()) stores.push_back(conflict.rival);
  if (stores.back().stamp != conflict.access.stamp) stores.push_back(conflict.access);
}

/// Whether the last store repeated the value of one that the running thread follows.
bool follows_like_store(const Conflict& read, Epoch horizon) {
  const auto stores = running_block().like_stores.find(read.data());
  if (stores == running_block().like_stores.end()) return false;
  return stores->second.back().epoch() >= running.order.barrier &&
         std::ranges::any_of(stores->second,
                             [&](Access store) { return running.order.follows(store, horizon); });
}

void expect_guess(const Conflict& conflict) {
  if (std::ranges::count(possible_guesses, conflict.site_of_read(), &Conflict::site_of_read) == 0) {
    possible_guesses.push_back(conflict);
  }
}

bool is_read_and_atomic(Use a, Use b) {
  return (a == Use::read && is_atomic(b)) || (b == Use::read && is_atomic(a));
}

/// The compiler may make several copies of one read.
bool is_same_line(const void* site, const void* other_site) {
  const Frame a = most_useful(trace_of(site)), b = most_useful(trace_of(other_site));
  return a.line == b.line && a.file == b.file;
}

bool is_guess(const void* site) {
  return std::ranges::count(guess_sites, site) != 0 ||
         std::ranges::any_of(guess_sites,
                             [&](const void* known) { return is_same_line(site, known); });
}

/// `conflict` describes the access, and has no rival yet.
void record_in(Cell& cell, Conflict& conflict) {
  const Order& order = running.order;
  const Epoch horizon = order.horizons[conflict.buffer->is_shared];
  const Use use = conflict.access.use();
  const Access write = cell.write;
  bool repeats_write = false, guesses = false;
  for (Access* const earlier : {&cell.write, &cell.others[0], &cell.others[1]}) {
    const Use other = earlier->use();
    if (!order.races(*earlier, use, horizon)) continue;
    if (other != Use::copy && (has_met(*earlier) || is_handed_over(*earlier, conflict.data(), use)))
      continue;
    conflict.rival = *earlier;
    const bool may_be_harmless =
        (earlier->epoch() >= order.launch || is_in_related_grid(earlier->epoch())) &&
        other != Use::copy;
    if (may_be_harmless && is_store(use) && is_store(other)) {
      expect_same_value(conflict);
      repeats_write |= earlier == &cell.write;
    } else if (repeats_write && is_load(other) && earlier->epoch() > write.epoch()) {
      *earlier = {};  // It read the value that is now stored again.
    } else if (may_be_harmless && is_load(use) && is_store(other) &&
               follows_like_store(conflict, horizon)) {
      continue;
    } else if (may_be_harmless && is_read_and_atomic(use, other)) {
      expect_guess(conflict);
      guesses = use == Use::read;
    } else {
      go_on_after_race(conflict.access.site(), *earlier, [&] { return conflict.what(); });
    }
  }
  if (repeats_write && write.use() == Use::write) {
    cell.record({write.epoch(), write.thread(), Use::echo, write.site_number()}, order, horizon);
  }
  if (guesses) {
    cell.others[is_atomic(cell.others[0].use())] =
        conflict.access;  // Other reads may meet the atomic.
  } else {
    cell.record(conflict.access, order, horizon);
  }
}

}  // namespace

void record_among_rivals(Buffer& buffer, std::size_t offset, std::size_t size, Access access) {
  if (has_unconfirmed_store && is_store(access.use())) confirm_store();
  Conflict conflict{&buffer, offset, size, access, {}};
  buffer.history.for_each_cell(offset, size, [&](Cell& cell) { record_in(cell, conflict); });
}

void confirm_store() {
  has_unconfirmed_store = false;
  const Conflict& store = unconfirmed_store;
  if (std::memcmp(store.data(), bytes_before_store.data(), store.size) != 0) store.report_later();
}

void note_guess(const void* address, std::size_t size) {
  Buffer* buffer = find_shared(address);
  if (buffer == nullptr) buffer = find_buffer(address);
  if (buffer == nullptr || !buffer->holds(buffer->offset_of(address), size)) return;
  const Order& order = running.order;
  buffer->history.for_each_cell(buffer->offset_of(address), size, [&](Cell& cell) {
    for (Access& read : cell.others) {
      if (read.use() != Use::read || read.thread() != order.thread ||
          read.epoch() < order.barrier || !order.is_own_block(read.epoch())) {
        continue;
      }
      if (std::ranges::count(guess_sites, read.site()) == 0) guess_sites.push_back(read.site());
      read = {};
    }
  });
}

void confirm_guesses() {
  for (const Conflict& conflict : possible_guesses) {
    if (!is_guess(conflict.site_of_read())) conflict.report_later();
  }
  possible_guesses.clear();
  guess_sites.clear();
}

}  // namespace kassay::emulator
