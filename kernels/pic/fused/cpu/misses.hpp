// Finds a run's rows in a cache. A particle whose rows cannot be held goes straight to the grid.
#pragma once

#include "kernels/pic/fused/cpu/field_cache.hpp"
#include "kernels/pic/fused/cpu/source_cache.hpp"

namespace kassay::pic::fused {

/// The rows of particle i if the cache has all Count of them. Otherwise null.
template <int Width, int Count>
[[gnu::always_inline]] inline double* const* held_rows(double* const* rows, Index Nz,
                                                       const Locations& at, Index i) {
  const std::uint64_t node = at.z_node(i);
  if (node >= static_cast<std::uint64_t>(Nz)) [[unlikely]]
    return nullptr;
  double* const* own = rows + node - Width / 2;
  return own[0] && own[Count - 1] ? own : nullptr;
}

/// Brings in the rows of particle i, or else gathers for it from the grid and returns null.
double* const* gather_miss(FieldCache& cache, const Locations& at, Batch batch, int i,
                           Gathered& out);

/// Brings in the rows of particle i, or else deposits it on the grid and returns null.
template <int Components>
double* const* deposit_miss(SourceCache<Components>& cache, const Locations& at,
                            const Column (&amounts)[Components], Batch batch, int i);

}  // namespace kassay::pic::fused
