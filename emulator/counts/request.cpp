#include "emulator/counts/request.hpp"

#include <boost/container/static_vector.hpp>

#include <algorithm>
#include <bit>

#include "emulator/runtime/warp.hpp"

namespace kassay::emulator {
namespace {

constexpr int sector_bytes = 32, banks = 32, word_bytes = 4;

using Numbers = boost::container::static_vector<std::uintptr_t, 4 * lanes_per_warp>;

/// Sorted, with repeats.
Numbers words_of(const Request& request, unsigned lanes) {
  Numbers words;
  for_each_lane(lanes & request.active, [&](int lane) {
    const auto [start, bytes] = request.lanes[lane];
    for (int word = 0; word < 4; ++word) {
      if ((bytes >> word * word_bytes & 15) != 0) words.push_back(start / word_bytes + word);
    }
  });
  std::ranges::sort(words);
  return words;
}

Numbers distinct(Numbers sorted) {
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  return sorted;
}

struct Footprint {
  int sectors = 0, bytes = 0;
};

Footprint footprint_of(const Request& request) {
  boost::container::static_vector<Request::Lane, lanes_per_warp> lanes;
  for_each_lane(request.active, [&](int lane) { lanes.push_back(request.lanes[lane]); });
  std::ranges::sort(lanes, {}, &Request::Lane::start);
  Footprint footprint;
  Request::Lane last{};
  for (const Request::Lane& lane : lanes) {
    footprint.sectors += lane.start / sector_bytes != last.start / sector_bytes;
    const unsigned known = lane.start == last.start ? last.bytes : 0;
    footprint.bytes += std::popcount(lane.bytes & ~known);
    last = {lane.start, static_cast<std::uint16_t>(lane.bytes | known)};
  }
  return footprint;
}

/// The size of the instruction that the widest lane needs.
int width_of(const Request& request) {
  unsigned width = 1;
  for_each_lane(request.active, [&](int lane) {
    const unsigned bytes = request.lanes[lane].bytes;
    width = std::max(width, std::bit_ceil(static_cast<unsigned>(std::bit_width(bytes)) -
                                          std::countr_zero(bytes)));
  });
  return static_cast<int>(width);
}

/// Wide accesses are served by half or quarter warps, unless lanes share so many words that a
/// larger group needs no more than the banks have.
int wavefronts_of(const Request& request, int first, int count, int width) {
  const Numbers all = words_of(request, ~0U >> (lanes_per_warp - count) << first),
                words = distinct(all);
  const bool shares_enough = words.size() < all.size() && words.size() <= banks;
  if (count * width > banks * word_bytes && !shares_enough) {
    return wavefronts_of(request, first, count / 2, width) +
           wavefronts_of(request, first + count / 2, count / 2, width);
  }
  std::array<int, banks> depths{};
  for (const std::uintptr_t word : words) ++depths[word % banks];
  return std::ranges::max(depths);
}

void add_atomics(const Request& request, Counts& counts, bool is_shared) {
  Numbers addresses;
  for_each_lane(request.active, [&](int lane) {
    addresses.push_back(request.lanes[lane].start + std::countr_zero(request.lanes[lane].bytes));
  });
  std::ranges::sort(addresses);
  ++counts.atomic_requests;
  (is_shared ? counts.shared_atomics : counts.global_atomics) += std::ssize(addresses);
  if (!is_shared) counts.global_atomic_sectors += footprint_of(request).sectors;
  for (auto run = addresses.begin(); run != addresses.end(); ++counts.atomic_addresses) {
    const auto end = std::upper_bound(run, addresses.end(), *run);
    counts.most_lanes_on_address = std::max<std::int64_t>(counts.most_lanes_on_address, end - run);
    run = end;
  }
}

int parts(int bytes, int part) { return (bytes + part - 1) / part; }

}  // namespace

void Request::add_to(Counts& counts, Kind kind, bool is_shared) const {
  counts.active_lanes += std::popcount(active);
  if (kind == Kind::atomic) return add_atomics(*this, counts, is_shared);
  const bool loads = kind == Kind::load;
  const auto [sectors, bytes] = footprint_of(*this);
  if (is_shared) {
    ++(loads ? counts.shared_load_requests : counts.shared_store_requests);
    (loads ? counts.shared_load_wavefronts : counts.shared_store_wavefronts) +=
        wavefronts_of(*this, 0, lanes_per_warp, width_of(*this));
    (loads ? counts.least_shared_load_wavefronts : counts.least_shared_store_wavefronts) +=
        parts(bytes, banks * word_bytes);
  } else {
    ++(loads ? counts.global_load_requests : counts.global_store_requests);
    (loads ? counts.global_load_sectors : counts.global_store_sectors) += sectors;
    (loads ? counts.least_global_load_sectors : counts.least_global_store_sectors) +=
        parts(bytes, sector_bytes);
  }
}

}  // namespace kassay::emulator
