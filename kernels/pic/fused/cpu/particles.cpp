// The `slab_cache` variants. Each thread takes a run of particles, and keeps the grid rows that
// they are crossing in caches laid out for SIMD. It works in batches, alternating between passes
// with a particle in each lane and passes with one particle's nodes or components in the lanes.
#include <algorithm>

#include "kernels/runtime/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pic/fused/cpu/particles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/pic/fused/cpu/deposit-inl.hpp"
#include "kernels/pic/fused/cpu/gather-inl.hpp"
#include "kernels/pic/fused/cpu/motion-inl.hpp"
#include "kernels/pic/fused/cpu/workspace.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {

/// The batch that starts at `first`, in a run that ends at `end`. Less than a vector is left over.
HWY_INLINE Batch batch_at(Index first, Index end) {
  return {first, static_cast<int>(std::min<Index>(batch_size, (end - first) / lanes * lanes))};
}

template <int Width, int Modes>
void advance_run(const AdvanceParticles& a, Run run, Caches& caches) {
  const Grids grids = grids_of(a);
  Locations start, midway, end;
  Gathered gathered;
  Column midway_position[3], current[3], charge[1];
  const Vectors half = vectors(midway_position);

  Index first = run.begin;
  while (first + lanes <= run.end) {
    const Batch batch = batch_at(first, run.end);
    locate_batch(grids.fields, &a.x[first], &a.y[first], &a.z[first], batch.count, start);
    gather_batch<Width, Modes>(caches.fields, start, batch, gathered);
    push_batch(a, batch, start, gathered, half, vectors(current));
    locate_batch(grids.current, half.x, half.y, half.z, batch.count, midway);
    locate_batch(grids.charge, &a.x[first], &a.y[first], &a.z[first], batch.count, end);
    weigh_charges(a.q, &a.w[first], batch.count, charge[0]);
    weigh_currents(charge[0], midway, batch.count, vectors(current));
    deposit_batch<Width, Modes>(caches.current, midway, current, batch);
    deposit_batch<Width, Modes>(caches.charge, end, charge, batch);
    first += batch.count;
  }
  for (; first < run.end; ++first) {
    const Deposits left = advance_particle<Width, any_modes>(a, grids, first);
    caches.current.bypass(left.midway, {left.current.x, left.current.y, left.current.z});
    caches.charge.bypass(left.end, {left.charge});
  }
}

template <int Width, int Modes>
void deposit_run(const FusedDepositCharge& a, Run run, ChargeCache& cache) {
  Locations at;
  Column charge[1];

  Index first = run.begin;
  while (first + lanes <= run.end) {
    const Batch batch = batch_at(first, run.end);
    locate_batch(cache.grid(), &a.x[first], &a.y[first], &a.z[first], batch.count, at);
    weigh_charges(a.q, &a.w[first], batch.count, charge[0]);
    deposit_batch<Width, Modes>(cache, at, charge, batch);
    first += batch.count;
  }
  for (; first < run.end; ++first) {
    cache.bypass(locate(cache.grid(), a.x[first], a.y[first], a.z[first]), {a.q * a.w[first]});
  }
}

void advance_share(const AdvanceParticles& a, Run run, Workspace& workspace, Caches& caches) {
  with_width_and_modes(a.shape, a.fields.extent(1), [&](auto width, auto modes) {
    const Grids grids = grids_of(a);
    caches.fields.open(a.fields, grids.fields, width);
    caches.current.open(a.sources.range(0, 3), grids.current, a.ruyten, width, workspace.locks());
    caches.charge.open(a.sources.range(3, 1), grids.charge, a.ruyten, width, workspace.locks());
    advance_run<width, modes>(a, run, caches);
    caches.current.release_all();
    caches.charge.release_all();
  });
}

void deposit_share(const FusedDepositCharge& a, Run run, Workspace& workspace, Caches& caches) {
  with_width_and_modes(a.shape, a.rho.extent(0), [&](auto width, auto modes) {
    caches.charge.open(as_stack(a.rho), grid_of(a), a.ruyten, width, workspace.locks());
    deposit_run<width, modes>(a, run, caches.charge);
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
  workspace.share_out(a.x.size(), [&](Run run, Caches& caches) {
    HWY_DYNAMIC_DISPATCH(advance_share)(a, run, workspace, caches);
  });
}

void fused_deposit_charge(const FusedDepositCharge& a, Context& context) {
  Workspace& workspace = context.cached<Workspace>(context.threads, a.rho.extent(2));
  workspace.share_out(a.x.size(), [&](Run run, Caches& caches) {
    HWY_DYNAMIC_DISPATCH(deposit_share)(a, run, workspace, caches);
  });
}

}  // namespace kassay::cpu
#endif
