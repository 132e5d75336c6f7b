#include "emulator/counts/counter.hpp"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "emulator/checks/foreign.hpp"
#include "emulator/counts/request.hpp"
#include "emulator/runtime/block.hpp"
#include "emulator/runtime/functions.hpp"
#include "emulator/runtime/watchdog.hpp"

namespace kassay::emulator {
namespace {

/// What driver/annotate.cpp leaves after the call of a hook.
struct Annotation {
  int column = 0;
  std::size_t alignment = 0;  ///< Of the type that the source reads or writes, if it is known.
};

Annotation annotation_at(const void* site) {
  if (const ForeignSite* const foreign = as_foreign(site))
    return {foreign->number, foreign->alignment};
#ifdef __x86_64__
  unsigned char code[7];
  std::memcpy(code, site, sizeof code);
  if (std::memcmp(code, "\x0F\x1F\x80", 3) == 0 && code[6] == 0x4B)
    return {code[3] | code[4] << 8, code[5]};
#endif
  return {};
}

/// An access of the source. g++ may make several copies of it, or split it.
struct Place {
  Trace trace;
  int column;
  Request::Kind kind;
  bool is_shared;

  auto operator<=>(const Place&) const = default;
};

/// The requests that one warp makes at one place, in one pass of the loops round it. There are
/// several where a loop is a library's, or an access too large for one instruction.
struct Series {
  std::vector<Request> requests;
  std::array<unsigned, lanes_per_warp> made = {};
};

using SeriesKey = std::pair<std::pair<const Place, Counts>*, std::uint64_t>;
using WarpSeries = std::unordered_map<SeriesKey, Series, boost::hash<SeriesKey>>;

class Counter {
 public:
  void add(const Buffer& buffer, std::size_t offset, std::size_t size, Use use, const void* site) {
    const auto kind = is_atomic(use) ? Request::Kind::atomic
                      : is_load(use) ? Request::Kind::load
                                     : Request::Kind::store;
    const Known& known = known_at(site, kind, buffer.is_shared);
    if (!buffer.is_shared) note_bytes(buffer, kind, offset, size);
    Series& series = series_of_warp()[{known.place, loop_passes.context}];
    std::size_t width = known.alignment != 0 ? known.alignment : buffer.alignment;
    // With no type to go by, the access is as wide as its size and address allow.
    const std::uintptr_t start = buffer.start + offset;
    const std::size_t natural = std::size_t{1} << std::countr_zero(size | start | 16);
    const bool is_typed = known.column != 0 && width != 0 && kind != Request::Kind::atomic;
    width = is_typed ? std::min<std::size_t>(width, 16) : natural;
    for (std::uintptr_t piece = start, end = start + size; piece < end;) {
      const std::uintptr_t next = std::min(end, (piece | (width - 1)) + 1);
      add_piece(series, piece, next - piece, is_typed ? width : 1);
      piece = next;
    }
  }

  void finish(const Grid& grid) {
    for (WarpSeries& warp : warps_) flush(warp);
    KernelCounts& kernel = kernels[name_of(*grid.kernel)];
    ++kernel.launches;
    kernel.threads += static_cast<std::int64_t>(grid.blocks()) * grid.block_size();
    kernel.barriers += std::exchange(barriers, 0);
    for (auto& [place, counts] : places_) {
      if (counts.active_lanes == 0) continue;
      const Frame frame = most_useful(place.trace);
      kernel.total += counts;
      kernel.lines[{frame.file, frame.line}] += std::exchange(counts, {});
    }
    for (const auto& [key, words] : std::exchange(touched_, {})) {
      for (const std::uint64_t word : words) kernel.global_bytes_needed += std::popcount(word);
    }
  }

  CountsByKernel kernels;
  std::int64_t barriers = 0;

 private:
  struct Known : Annotation {
    std::pair<const Place, Counts>* place;
  };

  const Known& known_at(const void* site, Request::Kind kind, bool is_shared) {
    const auto [entry, is_new] = known_.try_emplace({site, 2 * static_cast<int>(kind) + is_shared});
    if (is_new) {
      const Watchdog::Held held;
      const Annotation annotation = annotation_at(site);
      entry->second = {
          annotation,
          &*places_.try_emplace({trace_of(site), annotation.column, kind, is_shared}).first};
    }
    return entry->second;
  }

  /// No request spans a barrier, or goes on once its warp has ended.
  WarpSeries& series_of_warp() {
    const Order& order = running.order;
    const int warp = order.thread / lanes_per_warp;
    if (std::exchange(since_, std::max(order.turn, order.barrier)) != since_) {
      for (WarpSeries& each : warps_) flush(each);
    } else if (warp != last_warp_ && running_block().warps[last_warp_].alive == 0) {
      flush(warps_[last_warp_]);
    }
    return warps_[last_warp_ = warp];
  }

  /// A piece joins the lane's last request if it is another part of the same aligned element.
  static void add_piece(Series& series, std::uintptr_t address, std::size_t size,
                        std::size_t element) {
    const int lane = running.order.thread % lanes_per_warp;
    const Request::Lane piece{address & -16,
                              static_cast<std::uint16_t>(((1U << size) - 1) << address % 16)};
    unsigned& made = series.made[lane];
    if (made != 0) {
      Request::Lane& last = series.requests[made - 1].lanes[lane];
      const std::uintptr_t last_address = last.start + std::countr_zero(last.bytes);
      if (last_address / element == address / element && (last.bytes & piece.bytes) == 0) {
        last.bytes |= piece.bytes;
        return;
      }
    }
    if (made == series.requests.size()) series.requests.emplace_back();
    Request& request = series.requests[made++];
    request.active |= 1U << lane;
    request.lanes[lane] = piece;
  }

  static void flush(WarpSeries& warp) {
    if (warp.empty()) return;
    for (const auto& [key, series] : warp) {
      auto& [place, counts] = *key.first;
      for (const Request& request : series.requests)
        request.add_to(counts, place.kind, place.is_shared);
    }
    warp.clear();
  }

  void note_bytes(const Buffer& buffer, Request::Kind kind, std::size_t offset, std::size_t size) {
    std::vector<std::uint64_t>& words = touched_[{&buffer, kind}];
    if (words.size() * 64 < buffer.size) words.resize(buffer.size / 64 + 1);
    for (const std::size_t end = offset + size; offset < end;) {
      const std::size_t count = std::min(end - offset, 64 - offset % 64);
      words[offset / 64] |= ~std::uint64_t{0} >> (64 - count) << offset % 64;
      offset += count;
    }
  }

  std::map<Place, Counts> places_;
  std::unordered_map<std::pair<const void*, int>, Known, boost::hash<std::pair<const void*, int>>>
      known_;
  std::array<WarpSeries, max_threads_per_block / lanes_per_warp> warps_;
  Epoch since_ = 0;
  int last_warp_ = 0;
  std::map<std::pair<const Buffer*, Request::Kind>, std::vector<std::uint64_t>> touched_;
};

/// Never destroyed, since static objects may launch kernels.
Counter& counter() {
  static Counter& only = *new Counter;
  return only;
}

}  // namespace

void count_access(const Buffer& buffer, std::size_t offset, std::size_t size, Use use,
                  const void* site) {
  if (buffer.space != Space::constant) counter().add(buffer, offset, size, use, site);
}

void count_barrier() { ++counter().barriers; }

void count_grid(const Grid& grid) { counter().finish(grid); }

void start_counting() {
  counter().kernels.clear();
  is_counting = true;
  loop_passes.step = 1;
}

CountsByKernel stop_counting() {
  is_counting = false;
  loop_passes.step = 0;
  return std::exchange(counter().kernels, {});
}

}  // namespace kassay::emulator
