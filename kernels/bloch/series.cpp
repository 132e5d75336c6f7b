// series: a spin in each lane, and no exponential or sine in the loop over pulses. A spin's decay
// factors are computed at a few anchor TRs, and a short Taylor series reaches each pulse's own.
#include "kernels/runtime/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bloch/series.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/bloch/schedule.hpp"
#include "kernels/runtime/parallel.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::bloch::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> tag;
constexpr int lanes = hn::MaxLanes(tag);
using Real = hn::Vec<decltype(tag)>;

struct Transverse {
  Real re, im;
};

HWY_INLINE Transverse operator*(Transverse a, Transverse b) {
  return {NegMulAdd(a.im, b.im, a.re * b.re), MulAdd(a.im, b.re, a.re * b.im)};
}

/// The coefficients of the powers of the offset from an anchor: for a transverse factor over half
/// of the TR, and a longitudinal one over all of it.
struct alignas(64) Series {
  Transverse half[transverse_terms];
  Real recovery[longitudinal_terms];
};

struct Spins {
  Real pd, inversion_recovery;
  std::vector<Series> series;  ///< For each anchor
};

template <class Value>
HWY_INLINE Real from_each(const Tissue (&tissues)[lanes], const Value& value) {
  double values[lanes];
  std::transform(tissues, tissues + lanes, values, value);
  return LoadU(tag, values);
}

HWY_INLINE void prepare(Spins& spins, const SimulateSpins& a, const Schedule& schedule,
                        Index first) {
  Tissue tissues[lanes];
  for (int lane = 0; lane < lanes; ++lane) tissues[lane] = tissue_of(a, first + lane);
  spins.pd = from_each(tissues, [](Tissue t) { return t.pd; });
  spins.inversion_recovery = from_each(tissues, [&](Tissue t) { return t.longitudinal(a.ti); });
  const Transverse half_rate{from_each(tissues, [](Tissue t) { return -t.r2 / 2; }),
                             from_each(tissues, [](Tissue t) { return t.omega / 2; })};
  const Real rate = from_each(tissues, [](Tissue t) { return -t.r1; });
  for (std::size_t i = 0; i < schedule.anchors.size(); ++i) {
    const double tr = schedule.anchors[i];
    Series& series = spins.series[i];
    Complex halves[lanes];
    for (int lane = 0; lane < lanes; ++lane) halves[lane] = tissues[lane].transverse(tr / 2);
    LoadInterleaved2(tag, parts(halves), series.half[0].re, series.half[0].im);
    series.recovery[0] = from_each(tissues, [&](Tissue t) { return t.longitudinal(tr); });
    for (int n = 1; n < transverse_terms; ++n) {
      const Real share = Set(tag, 1.0 / n);
      series.half[n] = series.half[n - 1] * Transverse{share * half_rate.re, share * half_rate.im};
      if (n < longitudinal_terms) series.recovery[n] = series.recovery[n - 1] * (share * rate);
    }
  }
}

struct Decay {
  Transverse half;
  Real recovery;
};

HWY_INLINE Decay decay_at(const Spins& spins, const Schedule::Step& step) {
  const Series& series = spins.series[step.anchor];
  const Real x = Set(tag, step.offset);
  Decay sum{series.half[transverse_terms - 1], series.recovery[longitudinal_terms - 1]};
  for (int n = transverse_terms - 2; n >= 0; --n) {
    sum.half = {MulAdd(sum.half.re, x, series.half[n].re),
                MulAdd(sum.half.im, x, series.half[n].im)};
    if (n < longitudinal_terms - 1) sum.recovery = MulAdd(sum.recovery, x, series.recovery[n]);
  }
  return sum;
}

/// One pass from an inversion. It gives the final Mz, and the echoes of as many spins as `signal`
/// has rows.
HWY_INLINE Real run_pass(const Spins& spins, const Schedule& schedule, Real mz,
                         View<Complex, 2> signal) {
  const Real pd = spins.pd;
  Transverse m{Zero(tag), Zero(tag)};
  mz = NegMulAdd(mz + pd, spins.inversion_recovery, pd);
  const Index pulses = signal.extent(1);
  if (pulses == 0) return mz;
  Decay next = decay_at(spins, schedule.steps[0]);
  for (Index k = 0; k < pulses; ++k) {
    const Schedule::Step& step = schedule.steps[k];
    // A pulse ahead, since each is a long chain of operations that would otherwise wait in turn.
    const Decay decay = next;
    next = decay_at(spins, schedule.steps[std::min(k + 1, pulses - 1)]);
    const Real cos = Set(tag, step.pulse.cos_flip), sin = Set(tag, step.pulse.sin_flip);
    const Transverse to_next{Set(tag, step.pulse.to_next.re), Set(tag, step.pulse.to_next.im)};

    const Transverse echo = decay.half * Transverse{m.re, MulSub(cos, m.im, sin * mz)};
    mz = MulAdd(MulAdd(sin, m.im, MulSub(cos, mz, pd)), decay.recovery, pd);
    m = echo * (decay.half * to_next);

    Complex echoes[lanes];
    StoreInterleaved2(echo.re, echo.im, tag, parts(echoes));
    for (int lane = 0; lane < lanes; ++lane) {
      if (lane >= signal.extent(0)) break;
      signal(lane, k) = echoes[lane];
      if (k % 4 == 0) hwy::Prefetch(&signal(lane, k) + 32);  // Eight cache lines ahead.
    }
  }
  return mz;
}

void simulate_range(const SimulateSpins& a, const Schedule& schedule, Index first, Index count) {
  Spins spins;
  spins.series.resize(schedule.anchors.size());
  for (Index s = first; s < first + count; s += lanes) {
    prepare(spins, a, schedule, s);
    Real mz = spins.pd;
    for (Index pass = 1; pass <= a.repeats; ++pass) {
      const Index kept = pass == a.repeats ? std::min<Index>(lanes, first + count - s) : 0;
      mz = run_pass(spins, schedule, mz, a.signal.range(s, kept));
    }
  }
}

}  // namespace kassay::bloch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kassay::bloch {
HWY_EXPORT(simulate_range);
}  // namespace kassay::bloch

namespace kassay::cpu {

void simulate_spins_series(const SimulateSpins& a, Context& context) {
  using namespace bloch;
  const Schedule schedule(a);
  parallel_chunks(context, a.t1.size(), 32, [&](Index first, Index count) {
    HWY_DYNAMIC_DISPATCH(simulate_range)(a, schedule, first, count);
  });
}

}  // namespace kassay::cpu
#endif
