// The loops of the cpu kernels.
#pragma once

#include <algorithm>
#include <cstring>

#include "kassay/context.hpp"

namespace kassay::cpu {

/// Calls body(i) for each i below count. `grain` iterations are the least worth a thread.
template <class Body>
void parallel_for(const Context& context, Index count, const Body& body, Index grain = 1024) {
  // All threads or one: OpenMP ends and restarts threads when the size of its team changes.
#pragma omp parallel for num_threads(context.threads) schedule(static) if (count > grain)
  for (Index i = 0; i < count; ++i) body(i);
}

/// Calls body(first, count) for consecutive chunks that cover `total` items.
template <class Body>
void parallel_chunks(const Context& context, Index total, Index chunk, const Body& body) {
  parallel_for(
      context, (total + chunk - 1) / chunk,
      [&](Index i) { body(i * chunk, std::min(chunk, total - i * chunk)); }, 1);
}

template <class T>
void parallel_copy(const Context& context, const T* from, Index count, T* to) {
  parallel_chunks(context, count, 1 << 16, [&](Index first, Index n) {
    std::memcpy(to + first, from + first, n * sizeof(T));
  });
}

template <class T>
void parallel_zero(const Context& context, T* values, Index count) {
  parallel_chunks(context, count, 1 << 16,
                  [&](Index first, Index n) { std::memset(values + first, 0, n * sizeof(T)); });
}

}  // namespace kassay::cpu
