// What the gather and the deposit share: a particle's weights, phases and cached rows.
#if defined(KASSAY_FUSED_STENCIL) == defined(HWY_TARGET_TOGGLE)  // Once per Highway target.
#ifdef KASSAY_FUSED_STENCIL
#undef KASSAY_FUSED_STENCIL
#else
#define KASSAY_FUSED_STENCIL
#endif

#include <hwy/highway.h>

#include "kernels/pic/fused/cpu/batch.hpp"
#include "kernels/pic/fused/cpu/quad-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {

/// (1 - t, t, 1 - t, t)
HWY_INLINE Quad alternate(Quad t) { return mul_add(t, load({-1, 1, -1, 1}), load({1, 0, 1, 0})); }

/// pic::weights, one node in each lane. The two linear weights come twice.
template <int Width>
HWY_INLINE Quad node_weights(Quad t) {
  const Quad s = alternate(t);
  if constexpr (Width == 2) return s;
  const Quad slope = mul_add(s, load({1. / 6, 0.5, 0.5, 1. / 6}), load({0, -1, -1, 0}));
  return mul_add(s * s, slope, load({0, 2. / 3, 2. / 3, 0}));
}

/// exp(i m theta) in all lanes.
struct Phase {
  Quad cos, sin;
};

HWY_INLINE Phase operator*(const Phase& a, const Phase& b) {
  return {neg_mul_add(a.sin, b.sin, a.cos * b.cos), mul_add(a.cos, b.sin, a.sin * b.cos)};
}

/// The rows of particle i if the cache has all Count of them. Otherwise null.
template <int Width, int Count>
HWY_INLINE Four* const* held_rows(Four* const* rows, Index Nz, const Locations& at, int i) {
  const Index node = at.z_node[i];
  if (HWY_UNLIKELY(static_cast<std::uint64_t>(node) >= static_cast<std::uint64_t>(Nz)))
    return nullptr;
  Four* const* own = rows + node - Width / 2;
  return HWY_LIKELY(own[0] && own[Count - 1]) ? own : nullptr;
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
