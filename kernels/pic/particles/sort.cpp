#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/pic/particles/shape.hpp"
#include "kernels/runtime/host_scratch.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {
namespace {

constexpr int bucket_bits = 10;
constexpr Index buckets = Index{1} << bucket_bits;

/// Turns counts into the positions at which their runs start.
void counts_to_starts(View<Index> counts, Index start) {
  for (Index& count : counts) start += std::exchange(count, start);
}

/// Sorts the particles sorted_cell[first : last], all of them in `cells` cells from `first_cell`.
void sort_bucket(const Sort& a, Index first, Index last, Index first_cell, Index cells) {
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

void cell_index(const CellIndex& a, Context& context) {
  parallel_for(context, a.cell.size(), [a](Index i) { pic::cell_index(a, i); });
}

// Two stable counting sorts, both parallel: first into buckets of neighbouring cells, then within
// each bucket. A thread needs a counter per bucket, not per cell.
void sort(const Sort& a, Context& context) {
  const Index count = a.cell.size();
  const Index parts = std::clamp<Index>(count / 256, 1, context.threads);
  const int cell_bits = std::bit_width(static_cast<std::uint64_t>(a.n_cells));
  const int shift = std::max(cell_bits - bucket_bits, 0);
  const View<Index, 2> cursors(scratch<Index>(context, parts * buckets).data(), {parts, buckets});
  std::ranges::fill(cursors, 0);
  const auto for_each_particle = [&](const auto& body) {
    const auto visit_part = [&](Index part) {
      for (Index i = count * part / parts; i < count * (part + 1) / parts; ++i) {
        body(i, cursors(part, a.cell[i] >> shift));
      }
    };
    parallel_for(context, parts, visit_part, 1);
  };

  for_each_particle([](Index /*i*/, Index& cursor) { ++cursor; });
  for (Index bucket = 0, start = 0; bucket < buckets; ++bucket) {
    for (Index part = 0; part < parts; ++part) start += std::exchange(cursors(part, bucket), start);
  }
  // Until its bucket is sorted, sorted_cell holds particle numbers.
  for_each_particle([&](Index i, Index& cursor) { a.sorted_cell[cursor++] = i; });

  const View<Index> ends = cursors.slice(parts - 1);
  parallel_chunks(context, a.n_cells, Index{1} << shift, [&](Index first_cell, Index cells) {
    const Index bucket = first_cell >> shift;
    sort_bucket(a, bucket == 0 ? 0 : ends[bucket - 1], ends[bucket], first_cell, cells);
  });
}

void permute(const Permute& a, Context& context) {
  parallel_for(context, a.result.size(), [a](Index k) { a.result[k] = a.array[a.order[k]]; });
}

}  // namespace kassay::cpu
