// The `slab_cache` variants. Each thread takes a share of the particles, and keeps the grid rows
// that they are crossing in caches laid out for SIMD. It works in batches, and within a batch on
// runs of consecutive particles that are in one cell.
#include <algorithm>

#include "kernels/runtime/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pic/fused/cpu/particles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/pic/fused/cpu/deposit_cubic-inl.hpp"
#include "kernels/pic/fused/cpu/deposit_linear-inl.hpp"
#include "kernels/pic/fused/cpu/gather-inl.hpp"
#include "kernels/pic/fused/cpu/motion-inl.hpp"
#include "kernels/pic/fused/cpu/workspace.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {

/// The batch that starts at `first`, in a share that ends at `end`. Fewer than `lanes` are left
/// over.
HWY_INLINE Batch batch_at(Index first, Index end) {
  return {first, static_cast<int>(std::min<Index>(batch_size, (end - first) / lanes * lanes))};
}

template <int Width, int Modes, int Components>
HWY_INLINE void deposit(SourceCache<Components>& cache, const Locations& at,
                        const Column (&amounts)[Components], Batch batch) {
  if constexpr (Width == 2) {
    deposit_linear<Modes>(cache, at, amounts, batch);
  } else {
    deposit_cubic<Modes>(cache, at, amounts, batch);
  }
}

template <int Width, int Modes>
void advance_batches(const AdvanceParticles& a, Share share, Caches& caches) {
  const Grids grids = grids_of(a);
  Motion motion;
  Index first = share.begin;
  while (first + lanes <= share.end && Locations::fits(grids.fields)) {
    const Batch batch = batch_at(first, share.end);
    if (a.wrap) wrap(&a.z[first], batch.count, a.zmin, grids.zmax);
    prepare_gather(a, grids.fields, batch, motion);
    gather<Width, Modes>(caches.fields, motion.start, batch, motion.gathered);
    push(a, batch, motion);
    prepare_deposits(a, grids, batch, motion);
    deposit<Width, Modes>(caches.current, motion.midway, motion.current, batch);
    deposit<Width, Modes>(caches.charge, motion.end, motion.charge, batch);
    first += batch.count;
  }
  for (; first < share.end; ++first) {
    const Deposits left = advance_particle<Width, any_modes>(a, grids, first);
    caches.current.bypass(left.midway, {left.current.x, left.current.y, left.current.z});
    caches.charge.bypass(left.end, {left.charge});
  }
}

template <int Width, int Modes>
void deposit_batches(const FusedDepositCharge& a, Share share, ChargeCache& cache) {
  Locations at;
  Column charge[1];

  Index first = share.begin;
  while (first + lanes <= share.end && Locations::fits(cache.grid())) {
    const Batch batch = batch_at(first, share.end);
    prepare_deposit(a, cache.grid(), batch, at, charge[0]);
    deposit<Width, Modes>(cache, at, charge, batch);
    first += batch.count;
  }
  for (; first < share.end; ++first) {
    cache.bypass(locate(cache.grid(), a.x[first], a.y[first], a.z[first]), {a.q * a.w[first]});
  }
}

void advance_share(const AdvanceParticles& a, Share share, Workspace& workspace, Caches& caches) {
  with_width_and_modes(a.shape, a.fields.extent(1), [&](auto width, auto modes) {
    const Grids grids = grids_of(a);
    caches.fields.open(a, grids.fields, width);
    caches.current.open(a.sources.range(0, 3), grids.current, a.ruyten, width, workspace.locks());
    caches.charge.open(a.sources.range(3, 1), grids.charge, a.ruyten, width, workspace.locks());
    advance_batches<width, modes>(a, share, caches);
    caches.current.release_all();
    caches.charge.release_all();
  });
}

void deposit_share(const FusedDepositCharge& a, Share share, Workspace& workspace, Caches& caches) {
  with_width_and_modes(a.shape, a.rho.extent(0), [&](auto width, auto modes) {
    caches.charge.open(as_stack(a.rho), grid_of(a), a.ruyten, width, workspace.locks());
    deposit_batches<width, modes>(a, share, caches.charge);
    caches.charge.release_all();
  });
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kassay::pic::fused {
HWY_EXPORT(advance_share);
HWY_EXPORT(deposit_share);
}  // namespace kassay::pic::fused

namespace kassay::cpu {
using namespace pic::fused;

void advance_particles(const AdvanceParticles& a, Context& context) {
  Workspace& workspace = context.cached<Workspace>(context.threads, a.sources.extent(3));
  workspace.share_out(a.x.size(), [&](Share share, Caches& caches) {
    HWY_DYNAMIC_DISPATCH(advance_share)(a, share, workspace, caches);
  });
}

void fused_deposit_charge(const FusedDepositCharge& a, Context& context) {
  Workspace& workspace = context.cached<Workspace>(context.threads, a.rho.extent(2));
  workspace.share_out(a.x.size(), [&](Share share, Caches& caches) {
    HWY_DYNAMIC_DISPATCH(deposit_share)(a, share, workspace, caches);
  });
}

}  // namespace kassay::cpu
#endif
