// What device code gets where CUDA defines no value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "bits.hpp"
#include "keywords.hpp"

namespace kassay::emulator {

/// The bytes that the variation chooses. Pure, so that a value which is overwritten costs nothing.
[[gnu::pure]] __device__ std::uint64_t undefined_word(std::size_t index);

__device__ void fill_undefined(void* data, std::size_t bytes);

/// Follows the declaration of each local variable that has no initialiser. It passes no address on,
/// since g++ would then hook every access to the variable.
template <class T>
[[gnu::always_inline]] constexpr void leave_unset(T& variable, std::size_t index = 0) {
  using Value = std::remove_cv_t<T>;
  if (__builtin_is_constant_evaluated()) return;
  if constexpr (std::is_array_v<T>) {
    for (std::size_t i = 0; i < std::extent_v<T>; ++i) {
      leave_unset(variable[i], index * std::extent_v<T> + i);
    }
  } else if constexpr (std::is_same_v<Value, bool>) {
    variable = (undefined_word(index) & 1) != 0;
  } else if constexpr (std::is_trivial_v<T> && std::is_copy_constructible_v<T> &&
                       std::is_trivially_copy_assignable_v<T>) {
    using Word = UnsignedLike<char[alignof(T) < 8 ? alignof(T) : 8]>;
    struct {
      Word words[sizeof(T) / sizeof(Word)];
    } bytes{};
    index *= sizeof(T) / sizeof(Word);
    for (Word& word : bytes.words) word = static_cast<Word>(undefined_word(index++));
    variable = __builtin_bit_cast(Value, bytes);
  }
}

}  // namespace kassay::emulator
