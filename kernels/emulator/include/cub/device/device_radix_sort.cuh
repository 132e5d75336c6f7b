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
    if (begin_bit < 0 || begin_bit > end_bit || end_bit > int{sizeof(Key) * 8}) {
      return cudaErrorInvalidValue;
    }
    kassay::emulator::CubCall call("cub::DeviceRadixSort::SortPairs", scratch, scratch_bytes, count,
                                   stream);
    call.require_apart(keys_in, keys_out, sizeof(Key));
    call.require_apart(values_in, values_out, sizeof(Value));
    const std::vector<Key> keys = call.read(keys_in);
    std::vector<std::uint64_t> digits;
    digits.reserve(keys.size());
    for (const Key key : keys) digits.push_back(ordered_bits(key));
    const auto order = kassay::emulator::radix_order(std::move(digits), begin_bit, end_bit);
    call.write(keys_out, permuted(keys, order));
    call.write(values_out, permuted(call.read(values_in), order));
    return call.status();
  }

 private:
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
