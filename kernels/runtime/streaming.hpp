// Writing past the cache. An ordinary store first reads its line from memory, which is wasted on an
// output that is too large to stay in the cache.
#pragma once

#include <algorithm>

#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {

/// About where an output stops fitting in a last-level cache beside its inputs.
inline constexpr Index most_cached_bytes = Index{6} << 20;

template <class T>
  requires(sizeof(T) % 8 == 0)
inline constexpr Index words_in = sizeof(T) / 8;

/// memcpy for whole words. Call finish_streaming before another thread reads them.
void stream_words(void* to, const void* from, Index words);
void finish_streaming();

/// Copies whole words, or zeros them if `from` is null.
void parallel_words(const Context& context, void* to, const void* from, Index words);

template <class T>
void parallel_copy(const Context& context, const T* from, Index count, T* to) {
  parallel_words(context, to, from, count * words_in<T>);
}

template <class T>
void parallel_zero(const Context& context, T* values, Index count) {
  parallel_copy<T>(context, nullptr, count, values);
}

/// Sets each element of `out` to value(i), in parallel.
template <class T, class Value>
void parallel_generate(const Context& context, View<T> out, const Value& value) {
  constexpr Index piece = 512 / sizeof(T), chunk = 64 * piece;
  const bool streams = out.size() * Index{sizeof(T)} > most_cached_bytes;
  parallel_chunks(context, out.size(), chunk, [&](Index first, Index count) {
    const Value local = value;  // So that no store can seem to change its views.
    T staged[piece];
    for (Index begin = first; begin < first + count; begin += piece) {
      const Index size = std::min(piece, first + count - begin);
      T* __restrict to = streams ? staged : &out[begin];
      for (Index k = 0; k < size; ++k) to[k] = local(begin + k);
      if (streams) stream_words(&out[begin], staged, size * words_in<T>);
    }
    if (streams) finish_streaming();
  });
}

}  // namespace kassay::cpu
