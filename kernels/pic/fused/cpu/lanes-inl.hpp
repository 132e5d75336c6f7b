// Reals and vectors with one particle in each lane.
#if defined(KASSAY_FUSED_LANES) == defined(HWY_TARGET_TOGGLE)  // Once per Highway target.
#ifdef KASSAY_FUSED_LANES
#undef KASSAY_FUSED_LANES
#else
#define KASSAY_FUSED_LANES
#endif

#include <hwy/highway.h>

#include "kernels/pic/fused/cpu/batch.hpp"
#include "kernels/pic/fused/cpu/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {

using Real = Pack<lanes>;
/// One register's worth, for loops that need all the others for sums.
using Vector = Pack<Real::lanes>;
using Quad = Pack<4>;

HWY_INLINE Real load(const double* from) { return Real::load(from); }
HWY_INLINE Quad load(const Four& from) { return Quad::load(from.lane); }
HWY_INLINE void store(Quad value, Four& to) { store(value, to.lane); }

/// Each lane of the particles' Fours.
HWY_INLINE std::array<Real, 4> by_lane(const Four* from) {
  std::array<Real, 4> to;
  for (int k = 0; k < Real::parts; ++k) {
    LoadInterleaved4(Real::tag, from[k * Real::lanes].lane, to[0].part[k], to[1].part[k],
                     to[2].part[k], to[3].part[k]);
  }
  return to;
}

struct Real3 {
  Real x, y, z;
};

/// Where the three components of a batch's vectors are.
struct Vectors {
  double *x, *y, *z;

  HWY_INLINE Real3 get(int i) const { return {load(x + i), load(y + i), load(z + i)}; }
  HWY_INLINE void set(int i, const Real3& v) const {
    store(v.x, x + i);
    store(v.y, y + i);
    store(v.z, z + i);
  }
};

HWY_INLINE Vectors vectors(Column* columns) {
  return {columns[0].of, columns[1].of, columns[2].of};
}

HWY_INLINE Real3 operator*(Real s, const Real3& a) { return {s * a.x, s * a.y, s * a.z}; }
HWY_INLINE Real3 operator+(const Real3& a, const Real3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Real3 mul_add(Real s, const Real3& a, const Real3& b) {
  return {mul_add(s, a.x, b.x), mul_add(s, a.y, b.y), mul_add(s, a.z, b.z)};
}
HWY_INLINE Real dot(const Real3& a, const Real3& b) {
  return mul_add(a.x, b.x, mul_add(a.y, b.y, a.z * b.z));
}
/// a . b + c
HWY_INLINE Real dot_add(const Real3& a, const Real3& b, Real c) {
  return mul_add(a.x, b.x, mul_add(a.y, b.y, mul_add(a.z, b.z, c)));
}
/// a x b + c
HWY_INLINE Real3 cross_add(const Real3& a, const Real3& b, const Real3& c) {
  return {mul_add(a.y, b.z, neg_mul_add(a.z, b.y, c.x)),
          mul_add(a.z, b.x, neg_mul_add(a.x, b.z, c.y)),
          mul_add(a.x, b.y, neg_mul_add(a.y, b.x, c.z))};
}

/// exp(i m theta), or a multiple of it.
struct Phase {
  Real cos, sin;
};

HWY_INLINE Phase operator*(const Phase& a, const Phase& b) {
  return {neg_mul_add(a.sin, b.sin, a.cos * b.cos), mul_add(a.cos, b.sin, a.sin * b.cos)};
}
HWY_INLINE Phase angle_of(const Locations& at, int i) {
  return {load(at.angle[0].of + i), load(at.angle[1].of + i)};
}

/// The cosine and sine of m theta, for each mode above 0.
HWY_INLINE void store_phases(const Locations& at, int i, int modes, Column* phases) {
  const Phase angle = angle_of(at, i);
  Phase phase = angle;
  for (int m = 1; m < modes; ++m, phase = phase * angle) {
    store(phase.cos, phases[2 * m - 2].of + i);
    store(phase.sin, phases[2 * m - 1].of + i);
  }
}

/// pic::weights
template <int Width>
HWY_INLINE void shape_weights(Real t, Real (&weights)[Width]) {
  for (int k = 0; k < Width; ++k) {
    const Real s = k % 2 == 1 ? t : Real(1) - t;
    weights[k] = Width == 2         ? s
                 : k == 1 || k == 2 ? mul_add(s * s, mul_add(Real(0.5), s, Real(-1)), Real(2. / 3))
                                    : s * s * (s * Real(1. / 6));
  }
}

/// From (r, theta, z) to (x, y, z), and back.
HWY_INLINE Real3 turned(const Real3& v, const Phase& angle) {
  return {neg_mul_add(v.y, angle.sin, v.x * angle.cos), mul_add(v.x, angle.sin, v.y * angle.cos),
          v.z};
}
HWY_INLINE Real3 turned_back(const Real3& v, const Phase& angle) {
  return {mul_add(v.y, angle.sin, v.x * angle.cos), neg_mul_add(v.x, angle.sin, v.y * angle.cos),
          v.z};
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
