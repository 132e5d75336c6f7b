#include "kernels/nufft/cpu/sort.hpp"

#include <utility>

#include "kernels/runtime/host_scratch.hpp"
#include "kernels/runtime/streaming.hpp"

namespace kassay::nufft {

// A counting sort, in which each share of the points has its own counters.
Order sort_by_key(View<const std::uint32_t> keys, Index key_count, Context& context) {
  const Index shares = std::clamp<Index>(keys.size() / (key_count + 1024), 1, context.threads);
  const View<Index> points = cpu::scratch<Index>(context, keys.size());
  const View<Index, 2> next(cpu::scratch<Index>(context, shares * key_count, 1).data(),
                            {shares, key_count});
  const auto for_each_point = [&](const auto& body) {
    const auto run_share = [&](Index share) {
      Index* counters = &next(share, 0);
      const Index end = keys.size() * (share + 1) / shares;
      for (Index i = keys.size() * share / shares; i < end; ++i) body(counters[keys[i]], i);
    };
    cpu::parallel_for(context, shares, run_share, 1);
  };

  cpu::parallel_zero(context, next.data(), next.size());
  for_each_point([](Index& count, Index) { ++count; });
  for (Index key = 0, total = 0; key < key_count; ++key) {
    for (Index share = 0; share < shares; ++share) total += std::exchange(next(share, key), total);
  }
  for_each_point([points](Index& place, Index i) { points[place++] = i; });
  return {points, next.slice(shares - 1)};
}

std::vector<Task> tasks_of(const Order& order, Index keys_per_bin) {
  constexpr Index most_points = 4096;
  std::vector<Task> tasks;
  for (Index bin = 0, begin = 0; bin < order.ends.size() / keys_per_bin; ++bin) {
    for (const Index end = order.ends[(bin + 1) * keys_per_bin - 1]; begin < end;
         begin = tasks.back().end) {
      tasks.push_back({bin, begin, std::min(begin + most_points, end)});
    }
  }
  return tasks;
}

}  // namespace kassay::nufft
