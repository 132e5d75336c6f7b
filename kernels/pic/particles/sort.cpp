#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "kassay/pic/particles.hpp"
#include "kernels/runtime/host_scratch.hpp"
#include "kernels/runtime/streaming.hpp"

namespace kassay::cpu {
namespace {

/// Turns counts into the positions at which their runs start.
void counts_to_starts(View<Index> counts, Index start) {
  for (Index& count : counts) start += std::exchange(count, start);
}

/// The same for a row of counts from each part of the particles. A bucket's parts follow each
/// other.
void counts_to_starts(View<Index, 2> counts, Context& context) {
  constexpr Index chunk = 1024;
  const Index buckets = counts.extent(1);
  const View<Index> starts = scratch<Index>(context, (buckets + chunk - 1) / chunk, 1);
  parallel_chunks(context, buckets, chunk, [&](Index first, Index size) {
    Index total = 0;
    for (Index part = 0; part < counts.extent(0); ++part)
      total = std::accumulate(&counts(part, first), &counts(part, first) + size, total);
    starts[first / chunk] = total;
  });
  counts_to_starts(starts, 0);
  parallel_chunks(context, buckets, chunk, [&](Index first, Index size) {
    for (Index bucket = first, start = starts[first / chunk]; bucket < first + size; ++bucket) {
      for (Index part = 0; part < counts.extent(0); ++part)
        start += std::exchange(counts(part, bucket), start);
    }
  });
}

/// Sorts the particles sorted_cell[first : last], all of them in `cells` cells from `first_cell`.
void sort_bucket(const Sort a, Index first, Index last, Index first_cell, Index cells) {
  const View<Index> cursors = a.prefix_sum.range(first_cell, cells);
  std::ranges::fill(cursors, 0);
  for (Index k = first; k < last; ++k) ++a.prefix_sum[a.cell[a.sorted_cell[k]]];
  counts_to_starts(cursors, first);
  for (Index k = first; k < last; ++k) {
    const Index particle = a.sorted_cell[k];
    a.order[a.prefix_sum[a.cell[particle]]++] = particle;
  }
  for (Index k = first; k < last; ++k) a.sorted_cell[k] = a.cell[a.order[k]];
}

}  // namespace

// A stable counting sort, in which each thread counts its own part of the particles. If it has
// enough of them, it has a counter for each cell. Otherwise it has one for each bucket of
// neighbouring cells, and a second counting sort follows within each bucket.
void sort(const Sort& a, Context& context) {
  const Index count = a.cell.size();
  const Index parts = std::clamp<Index>(count / 256, 1, context.threads);
  const bool by_cell = a.n_cells <= count / parts / 2;
  constexpr int bucket_bits = 10;
  const int cell_bits = std::bit_width(static_cast<std::uint64_t>(a.n_cells));
  const int shift = by_cell ? 0 : std::max(cell_bits - bucket_bits, 0);
  const Index buckets = (a.n_cells + (Index{1} << shift) - 1) >> shift;
  const View<Index, 2> cursors(scratch<Index>(context, parts * buckets).data(), {parts, buckets});
  parallel_zero(context, cursors.data(), cursors.size());
  const auto for_each_particle = [&](const auto body) {
    const auto visit_part = [&](Index part) {
      const Index *cell = a.cell.data(), end = count * (part + 1) / parts;
      Index* own = cursors.slice(part).data();
      for (Index i = count * part / parts; i < end; ++i) body(i, own[cell[i] >> shift]);
    };
    parallel_for(context, parts, visit_part, 1);
  };

  for_each_particle([](Index /*i*/, Index& cursor) { ++cursor; });
  counts_to_starts(cursors, context);
  // Until its bucket is sorted, sorted_cell holds particle numbers.
  Index* numbers = shift == 0 ? a.order.data() : a.sorted_cell.data();
  for_each_particle([numbers](Index i, Index& cursor) { numbers[cursor++] = i; });

  const View<Index> ends = cursors.slice(parts - 1);
  const auto finish = [&](Index bucket) {
    const Index first = bucket == 0 ? 0 : ends[bucket - 1], last = ends[bucket];
    if (shift == 0) {
      std::fill(&a.sorted_cell[first], &a.sorted_cell[last], bucket);
      a.prefix_sum[bucket] = last;
    } else {
      const Index first_cell = bucket << shift;
      sort_bucket(a, first, last, first_cell, std::min(Index{1} << shift, a.n_cells - first_cell));
    }
  };
  parallel_for(context, buckets, finish, 1);
}

void permute(const Permute& a, Context& context) {
  parallel_generate(context, a.result, [a](Index k) { return a.array[a.order[k]]; });
}

}  // namespace kassay::cpu
