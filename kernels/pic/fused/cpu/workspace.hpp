// What the threads of the particle kernels keep between calls, and how they share the particles.
#pragma once

#include <algorithm>
#include <mutex>
#include <span>
#include <vector>

#include "kernels/pic/fused/cpu/batch.hpp"
#include "kernels/pic/fused/cpu/field_cache.hpp"
#include "kernels/pic/fused/cpu/source_cache.hpp"

namespace kassay::pic::fused {

/// One thread's. Aligned so that no two threads write to the same cache line.
struct alignas(64) Caches {
  FieldCache fields;
  CurrentCache current;
  ChargeCache charge;
};

/// Particles `begin` to `end`, which is left out.
struct Share {
  Index begin, end;
};

class Workspace {
 public:
  Workspace(int threads, Index Nz) : caches_(threads), row_locks_(Nz) {}

  std::span<std::mutex> locks() { return row_locks_; }

  /// Calls `body(share, caches)` in parallel. Each thread gets one share of whole batches, because
  /// every share pays to load its first rows.
  template <class Body>
  void share_out(Index particles, const Body& body) {
    const Index batches = (particles + batch_size - 1) / batch_size;
    const int shares = std::min(std::ssize(caches_), batches);
    const auto edge = [&](int k) { return std::min(batches * k / shares * batch_size, particles); };
#pragma omp parallel for num_threads(caches_.size())
    for (int k = 0; k < shares; ++k) body(Share{edge(k), edge(k + 1)}, caches_[k]);
  }

 private:
  std::vector<Caches> caches_;
  std::vector<std::mutex> row_locks_;
};

}  // namespace kassay::pic::fused
