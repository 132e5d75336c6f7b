#include "kernels/pic/fused/cpu/misses.hpp"

namespace kassay::pic::fused {

namespace {

template <class Cache>
Index first_row(const Cache& cache, const Locations& at, int i) {
  return cache.grid().wrap_z(at.z_node(i)) - cache.width() / 2;
}

}  // namespace

double* const* gather_miss(FieldCache& cache, const Locations& at, Batch batch, int i,
                           Gathered& out) {
  const Index first = first_row(cache, at, i);
  if (at.is_near(i) && cache.hold(first, first + cache.width() - 1, batch.first + i))
    return cache.rows() + first;
  const auto [E, B] = cache.bypass(locate(cache.grid(), at.x[i], at.y[i], at.z[i]));
  out.transverse[i] = {E.x, E.y, B.x, B.y};
  out.axial[i] = {E.z, B.z, 0, 0};
  return nullptr;
}

template <int Components>
double* const* deposit_miss(SourceCache<Components>& cache, const Locations& at,
                            const Column (&amounts)[Components], Batch batch, int i) {
  const Index first = first_row(cache, at, i);
  const Index last = first + rows_per_cell(cache.width()) - 1;
  if (at.is_near(i) && cache.hold(first, last, batch.first + i)) return cache.rows() + first;
  double own[Components];
  for (int c = 0; c < Components; ++c) own[c] = amounts[c].of[i];
  cache.bypass(locate(cache.grid(), at.x[i], at.y[i], at.z[i]), own);
  return nullptr;
}

template double* const* deposit_miss(ChargeCache&, const Locations&, const Column (&)[1], Batch,
                                     int);
template double* const* deposit_miss(CurrentCache&, const Locations&, const Column (&)[3], Batch,
                                     int);

}  // namespace kassay::pic::fused
