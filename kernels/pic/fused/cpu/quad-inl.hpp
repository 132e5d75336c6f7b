// Four doubles in registers, on a target of any vector width.
#if defined(KASSAY_FUSED_QUAD) == defined(HWY_TARGET_TOGGLE)  // Once per Highway target.
#ifdef KASSAY_FUSED_QUAD
#undef KASSAY_FUSED_QUAD
#else
#define KASSAY_FUSED_QUAD
#endif

#include <hwy/highway.h>

#include "kernels/pic/fused/cpu/slab_cache.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

struct Quad {
  static constexpr hn::CappedTag<double, 4> tag{};
  static constexpr int lanes = hn::MaxLanes(tag);
  static constexpr int parts = 4 / lanes;

  hn::Vec<decltype(tag)> part[parts];
};

HWY_INLINE Quad load(const Four& from) {
  Quad q;
  for (int k = 0; k < Quad::parts; ++k) q.part[k] = Load(Quad::tag, from.lane + k * Quad::lanes);
  return q;
}

HWY_INLINE void store(Quad q, Four& to) {
  for (int k = 0; k < Quad::parts; ++k) Store(q.part[k], Quad::tag, to.lane + k * Quad::lanes);
}

HWY_INLINE Quad splat(double value) {
  Quad q;
  for (auto& part : q.part) part = Set(Quad::tag, value);
  return q;
}

HWY_INLINE Quad operator-(Quad a, Quad b) {
  for (int k = 0; k < Quad::parts; ++k) a.part[k] = Sub(a.part[k], b.part[k]);
  return a;
}

HWY_INLINE Quad operator*(Quad a, Quad b) {
  for (int k = 0; k < Quad::parts; ++k) a.part[k] = Mul(a.part[k], b.part[k]);
  return a;
}

/// a b + c
HWY_INLINE Quad mul_add(Quad a, Quad b, Quad c) {
  for (int k = 0; k < Quad::parts; ++k) a.part[k] = MulAdd(a.part[k], b.part[k], c.part[k]);
  return a;
}

/// c - a b
HWY_INLINE Quad neg_mul_add(Quad a, Quad b, Quad c) {
  for (int k = 0; k < Quad::parts; ++k) a.part[k] = NegMulAdd(a.part[k], b.part[k], c.part[k]);
  return a;
}

/// The lower two lanes of `low` and the upper two of `high`.
HWY_INLINE Quad join_halves(Quad low, Quad high) {
  for (int k = 0; k < Quad::parts; ++k) {
    const auto lower = Iota(Quad::tag, k * Quad::lanes) < Set(Quad::tag, 2);
    low.part[k] = IfThenElse(lower, low.part[k], high.part[k]);
  }
  return low;
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
