// A stand-in for CUB's radix sort.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "../../emulated/bits.hpp"
#include "../../emulated/library.hpp"

inline namespace kassay_emulated {
namespace cub {

class DeviceRadixSort {
 public:
  template <class Key, class Value, class Count>
  static cudaError_t SortPairs(void* scratch, size_t& scratch_bytes, const Key* keys_in,
                               Key* keys_out, const Value* values_in, Value* values_out,
                               Count count, int begin_bit = 0, int end_bit = sizeof(Key) * 8,
                               cudaStream_t stream = nullptr) {
    using namespace kassay::emulator;
    if (!are_bits_of<Key>(begin_bit, end_bit)) return cudaErrorInvalidValue;
    return queue_cub("cub::DeviceRadixSort::SortPairs", scratch, scratch_bytes, count, stream, [=] {
      require_apart(values_in, values_out, count * sizeof(Value));
      const auto order = sort(keys_in, keys_out, count, begin_bit, end_bit);
      upload(values_out, permuted(download(values_in, count), order));
    });
  }

  template <class Key, class Count>
  static cudaError_t SortKeys(void* scratch, size_t& scratch_bytes, const Key* keys_in,
                              Key* keys_out, Count count, int begin_bit = 0,
                              int end_bit = sizeof(Key) * 8, cudaStream_t stream = nullptr) {
    if (!are_bits_of<Key>(begin_bit, end_bit)) return cudaErrorInvalidValue;
    return kassay::emulator::queue_cub("cub::DeviceRadixSort::SortKeys", scratch, scratch_bytes,
                                       count, stream,
                                       [=] { sort(keys_in, keys_out, count, begin_bit, end_bit); });
  }

 private:
  template <class Key>
  static bool are_bits_of(int begin_bit, int end_bit) {
    return begin_bit >= 0 && begin_bit <= end_bit && end_bit <= int{sizeof(Key) * 8};
  }

  /// Returns where each sorted key came from.
  template <class Key>
  static std::vector<size_t> sort(const Key* in, Key* out, size_t count, int begin_bit,
                                  int end_bit) {
    using namespace kassay::emulator;
    require_apart(in, out, count * sizeof(Key));
    const std::vector<Key> keys = download(in, count);
    std::vector<std::uint64_t> digits;
    digits.reserve(count);
    for (const Key key : keys) digits.push_back(ordered_bits(key));
    std::vector<size_t> order = radix_order(std::move(digits), begin_bit, end_bit);
    upload(out, permuted(keys, order));
    return order;
  }

  /// An unsigned number that sorts as the key does. The two zeros are equal.
  template <class Key>
    requires std::is_arithmetic_v<Key>
  static std::uint64_t ordered_bits(Key key) {
    constexpr std::uint64_t sign = std::uint64_t{1} << (sizeof(Key) * 8 - 1);
    const std::uint64_t bits = key == 0 ? 0 : kassay::emulator::to_bits(key);
    if (std::is_floating_point_v<Key> && (bits & sign)) return ~bits;
    return std::is_signed_v<Key> ? bits ^ sign : bits;
  }

  template <class T>
  static std::vector<T> permuted(const std::vector<T>& items, const std::vector<size_t>& order) {
    std::vector<T> result(items.size());
    for (size_t i = 0; i < result.size(); ++i) result[i] = items[order[i]];
    return result;
  }
};

}  // namespace cub
}  // namespace kassay_emulated
