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

/// For each lane, a transverse factor over half of a time and a longitudinal one over all of it.
struct alignas(64) Factors {
  double re[lanes], im[lanes], z[lanes];

  void set(int lane, Complex transverse, double longitudinal) {
    re[lane] = transverse.re, im[lane] = transverse.im, z[lane] = longitudinal;
  }
};

struct Spins {
  alignas(64) double pd[lanes], inversion_recovery[lanes];
  Factors series[series_terms];  ///< The coefficients of the powers of the offset.
  std::vector<Factors> at_anchor;

  void set(int lane, const Tissue& tissue, const Schedule& schedule, double ti) {
    pd[lane] = tissue.pd;
    inversion_recovery[lane] = tissue.longitudinal(ti);
    Complex transverse{1, 0};
    double longitudinal = 1;
    for (int n = 0; n < series_terms; ++n) {
      series[n].set(lane, transverse, longitudinal);
      transverse *= 0.5 / (n + 1) * Complex{-tissue.r2, tissue.omega};
      longitudinal *= -tissue.r1 / (n + 1);
    }
    for (std::size_t i = 0; i < at_anchor.size(); ++i) {
      const double tr = schedule.anchors[i];
      at_anchor[i].set(lane, tissue.transverse(tr / 2), tissue.longitudinal(tr));
    }
  }
};

struct Decay {
  Transverse half;
  Real recovery;
};

HWY_INLINE Decay load(const Factors& factors) {
  return {{Load(tag, factors.re), Load(tag, factors.im)}, Load(tag, factors.z)};
}

HWY_INLINE Decay decay_at(const Spins& spins, const Schedule::Step& step) {
  const Real x = Set(tag, step.offset);
  Decay sum = load(spins.series[series_terms - 1]);
  for (int n = series_terms - 2; n >= 0; --n) {
    const Decay term = load(spins.series[n]);
    sum = {{MulAdd(sum.half.re, x, term.half.re), MulAdd(sum.half.im, x, term.half.im)},
           MulAdd(sum.recovery, x, term.recovery)};
  }
  const Decay anchor = load(spins.at_anchor[step.anchor]);
  return {anchor.half * sum.half, anchor.recovery * sum.recovery};
}

/// One pass from an inversion. It gives the final Mz, and the echoes of as many spins as `signal`
/// has rows.
HWY_INLINE Real run_pass(const Spins& spins, const Schedule& schedule, Real mz,
                         View<Complex, 2> signal) {
  const Real pd = Load(tag, spins.pd);
  Transverse m{Zero(tag), Zero(tag)};
  mz = NegMulAdd(mz + pd, Load(tag, spins.inversion_recovery), pd);
  for (Index k = 0; k < signal.extent(1); ++k) {
    const Schedule::Step& step = schedule.steps[k];
    const Decay decay = decay_at(spins, step);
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
  spins.at_anchor.resize(schedule.anchors.size());
  for (Index s = first; s < first + count; s += lanes) {
    for (int lane = 0; lane < lanes; ++lane)
      spins.set(lane, tissue_of(a, s + lane), schedule, a.ti);
    Real mz = Load(tag, spins.pd);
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
