#include "emulator/checks/races.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "emulator/checks/handover.hpp"
#include "emulator/runtime/scheduler.hpp"
#include "emulator/runtime/work.hpp"

namespace kassay::emulator {
namespace {

struct Conflict {
  const Buffer* buffer;
  std::size_t offset, size;
  Access access, rival;

  const char* data() const { return reinterpret_cast<const char*>(buffer->start + offset); }
  const void* site_of_read() const { return (is_atomic(rival.use()) ? access : rival).site(); }
  Fault fault() const {
    return {Kind::race, buffer->describe(to_string(access.use()), offset, size),
            describe_rival(rival)};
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
void record_in(History::Cell& cell, Conflict conflict, Epoch horizon) {
  const Order& order = running.order;
  const Use use = conflict.access.use();
  bool repeats_write = false, guesses = false;
  for (Access* const earlier : {&cell.write, &cell.others[0], &cell.others[1]}) {
    if (!order.races(*earlier, use, horizon) || is_handed_over(*earlier, conflict.data(), use)) {
      continue;
    }
    conflict.rival = *earlier;
    if (earlier->epoch() < order.launch) stop_launch(conflict.fault());
    if (is_store(use) && is_store(earlier->use())) {
      expect_same_value(conflict);
      repeats_write |= earlier == &cell.write;
    } else if (repeats_write && is_load(earlier->use()) && earlier->epoch() >= cell.write.epoch()) {
      *earlier = {};  // It read the value that is now stored again.
    } else if (is_read_and_atomic(use, earlier->use())) {
      expect_guess(conflict);
      guesses = use == Use::read;
    } else {
      stop_launch(conflict.fault());
    }
  }
  if (repeats_write && cell.write.use() == Use::write) {
    const Access& write = cell.write;
    cell.slot(Use::echo, order, horizon) = {write.epoch(), write.thread(), Use::echo, write.site()};
  }
  // A guess leaves the atomic in place, for other reads to meet.
  Access& slot =
      guesses ? cell.others[is_atomic(cell.others[0].use())] : cell.slot(use, order, horizon);
  slot = conflict.access;
}

}  // namespace

void record_among_rivals(Buffer& buffer, std::size_t offset, std::size_t size, Access access,
                         Epoch horizon) {
  if (has_unconfirmed_store && is_store(access.use())) confirm_store();
  for (History::Cell& cell : buffer.history.cells_of(offset, size)) {
    record_in(cell, {&buffer, offset, size, access, {}}, horizon);
  }
}

void confirm_store() {
  has_unconfirmed_store = false;
  const Conflict& store = unconfirmed_store;
  if (std::memcmp(store.data(), bytes_before_store.data(), store.size) != 0) {
    stop_launch_at(store.access, store.fault());
  }
}

void note_guess(const void* address, std::size_t size) {
  Buffer* const buffer = find_buffer(address);
  if (buffer == nullptr || !buffer->holds(buffer->offset_of(address), size)) return;
  const Order& order = running.order;
  for (Access& read : buffer->history.cells_of(buffer->offset_of(address), size)[0].others) {
    if (read.use() != Use::read || read.thread() != order.thread || read.epoch() < order.barrier) {
      continue;
    }
    if (std::ranges::count(guess_sites, read.site()) == 0) guess_sites.push_back(read.site());
    read = {};
  }
}

void confirm_guesses() {
  const auto race = std::ranges::find_if_not(possible_guesses, is_guess, &Conflict::site_of_read);
  if (race != possible_guesses.end()) stop_launch_at(race->access, race->fault());
  possible_guesses.clear();
  guess_sites.clear();
}

}  // namespace kassay::emulator
