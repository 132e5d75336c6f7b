#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "kernels/runtime/scratch.cuh"
#include "kernels/runtime/sort_pairs.hpp"

namespace kassay::cuda {

void sort_pairs(View<const Index> keys, View<const Index> values, View<Index> sorted_keys,
                View<Index> sorted_values, Index largest_key, Context& context) {
  const int key_bits = std::bit_width(static_cast<std::uint64_t>(largest_key));
  const auto sort = [&](void* storage, std::size_t& bytes) {
    check(cub::DeviceRadixSort::SortPairs(storage, bytes, keys.data(), sorted_keys.data(),
                                          values.data(), sorted_values.data(), keys.size(), 0,
                                          key_bits, stream_of(context)));
  };
  std::size_t bytes = 0;
  sort(nullptr, bytes);
  sort(scratch<char>(context, static_cast<Index>(bytes)).data(), bytes);
}

}  // namespace kassay::cuda
