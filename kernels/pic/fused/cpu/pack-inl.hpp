// A fixed number of doubles, in as many registers as the target needs for them. Each operation is
// issued for all of those in turn, which hides its latency.
#if defined(KASSAY_FUSED_PACK) == defined(HWY_TARGET_TOGGLE)  // Once per Highway target.
#ifdef KASSAY_FUSED_PACK
#undef KASSAY_FUSED_PACK
#else
#define KASSAY_FUSED_PACK
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <int N>
struct Pack {
  static constexpr hn::CappedTag<double, N> tag{};
  static constexpr int size = N, lanes = hn::MaxLanes(tag), parts = N / lanes;

  hn::Vec<decltype(tag)> part[parts];

  Pack() = default;
  /// The same value in every lane.
  HWY_INLINE explicit Pack(double value) {
    for (auto& each : part) each = Set(tag, value);
  }

  static HWY_INLINE Pack load(const double* from) {
    Pack p;
    for (int k = 0; k < parts; ++k) p.part[k] = LoadU(tag, from + k * lanes);
    return p;
  }
};

template <int N>
HWY_INLINE void store(Pack<N> a, double* to) {
  for (int k = 0; k < a.parts; ++k) StoreU(a.part[k], a.tag, to + k * a.lanes);
}

// NOLINTBEGIN(bugprone-macro-parentheses): a signature cannot have them.
/// Defines a function of packs a, b and c by what it does to their k-th parts.
#define KASSAY_BY_PART(signature, expression)                 \
  template <int N>                                            \
  HWY_INLINE Pack<N> signature {                              \
    for (int k = 0; k < a.parts; ++k) a.part[k] = expression; \
    return a;                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
KASSAY_BY_PART(operator+(Pack<N> a, Pack<N> b), Add(a.part[k], b.part[k]))
KASSAY_BY_PART(operator-(Pack<N> a, Pack<N> b), Sub(a.part[k], b.part[k]))
KASSAY_BY_PART(operator*(Pack<N> a, Pack<N> b), Mul(a.part[k], b.part[k]))
KASSAY_BY_PART(operator/(Pack<N> a, Pack<N> b), Div(a.part[k], b.part[k]))
KASSAY_BY_PART(sqrt(Pack<N> a), Sqrt(a.part[k]))
KASSAY_BY_PART(ceil(Pack<N> a), Ceil(a.part[k]))
KASSAY_BY_PART(min(Pack<N> a, Pack<N> b), Min(a.part[k], b.part[k]))
/// a b + c, and c - a b
KASSAY_BY_PART(mul_add(Pack<N> a, Pack<N> b, Pack<N> c), MulAdd(a.part[k], b.part[k], c.part[k]))
KASSAY_BY_PART(neg_mul_add(Pack<N> a, Pack<N> b, Pack<N> c), NegMulAdd(a.part[k], b.part[k], c.part[k]))
/// 1 or 0
KASSAY_BY_PART(is_zero(Pack<N> a), IfThenElseZero(a.part[k] == Zero(a.tag), Set(a.tag, 1)))
/// c in the lanes where a < b, and 0 in the others
KASSAY_BY_PART(where_less(Pack<N> a, Pack<N> b, Pack<N> c), IfThenElseZero(a.part[k] < b.part[k], c.part[k]))
// clang-format on
#undef KASSAY_BY_PART

/// The first two lanes of a, and the last two of b.
HWY_INLINE Pack<4> halves(Pack<4> a, Pack<4> b) {
  if constexpr (Pack<4>::parts == 1) a.part[0] = IfThenElse(FirstN(a.tag, 2), a.part[0], b.part[0]);
  for (int k = (a.parts + 1) / 2; k < a.parts; ++k) a.part[k] = b.part[k];
  return a;
}

template <int N>
HWY_INLINE bool all_equal(Pack<N> a, int value) {
  bool equal = true;
  for (int k = 0; k < a.parts; ++k) equal &= AllTrue(a.tag, a.part[k] == Set(a.tag, value));
  return equal;
}

/// 1 / sqrt(x) to about one rounding. On x86 it leaves the divider free for other work, by refining
/// a 12-bit estimate, unless x is outside the range of a float.
template <int N>
HWY_INLINE Pack<N> inverse_root(Pack<N> x) {
  using P = Pack<N>;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  constexpr hn::Rebind<float, decltype(P::tag)> floats;
  P y;
  for (int k = 0; k < P::parts; ++k)
    y.part[k] = PromoteTo(P::tag, ApproximateReciprocalSqrt(DemoteTo(floats, x.part[k])));
  const P e = neg_mul_add(x, y * y, P(1)), e2 = e * e;
  auto total = e2.part[0];
  for (int k = 1; k < P::parts; ++k) total += e2.part[k];
  if (HWY_LIKELY(AllTrue(P::tag, total < Set(P::tag, 0x1p-19)))) {
    const P low = mul_add(e, P(3. / 8), P(0.5)), high = mul_add(e, P(35. / 128), P(5. / 16));
    return mul_add(y * e, mul_add(e2, high, low), y);
  }
#endif
  return P(1) / sqrt(x);
}

/// The sum of each Highway vector's lanes.
template <class V>
HWY_INLINE Pack<4> sum_lanes(V a, V b, V c, V d) {
  constexpr hn::DFromV<V> tag;
  if constexpr (hn::MaxLanes(tag) > 4) {
    constexpr hn::Half<decltype(tag)> half;
    const auto fold = [&](V v) HWY_ATTR { return LowerHalf(half, v) + UpperHalf(half, v); };
    return sum_lanes(fold(a), fold(b), fold(c), fold(d));
  } else if constexpr (hn::MaxLanes(tag) == 4) {
    const V ab = InterleaveLower(tag, a, b) + InterleaveUpper(tag, a, b);
    const V cd = InterleaveLower(tag, c, d) + InterleaveUpper(tag, c, d);
    Pack<4> sums;
    sums.part[0] = ConcatUpperLower(tag, cd, ab) + ConcatLowerUpper(tag, cd, ab);
    return sums;
  } else {
    const auto sum = [&](V v) HWY_ATTR { return GetLane(SumOfLanes(tag, v)); };
    const double sums[] = {sum(a), sum(b), sum(c), sum(d)};
    return Pack<4>::load(sums);
  }
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
