// The loops of the cpu kernels.
#pragma once

#include <algorithm>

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

#ifdef __x86_64__
template <class Loop>
[[gnu::target("avx2"), gnu::flatten]] void compiled_for_avx2(const Loop& loop) {
  loop();
}
#endif

/// Runs a loop that the compiler vectorises, with AVX2 if the processor has it. That is as wide as
/// a loop needs to keep up with memory, and it rounds as the baseline does.
template <class Loop>
void vectorised(const Loop& loop) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return compiled_for_avx2(loop);
#endif
  loop();
}

/// Calls Element(arguments, i) for each i below count. No call may depend on another.
template <auto Element, class Arguments>
void for_each_element(const Arguments& arguments, Index count, const Context& context) {
  parallel_chunks(context, count, 1024, [&](Index first, Index size) {
    vectorised([&] {
      const Arguments local = arguments;  // So that no store can seem to change the views.
      const Index end = first + size;
#pragma GCC ivdep
      for (Index i = first; i < end; ++i) Element(local, i);
    });
  });
}

}  // namespace kassay::cpu
