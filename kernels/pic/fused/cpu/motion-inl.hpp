// The passes that have one particle in each lane: geometry and the push. They are kept short, so
// that the processor can overlap the square roots and divisions of successive vectors.
#if defined(KASSAY_FUSED_MOTION) == defined(HWY_TARGET_TOGGLE)  // Once per Highway target.
#ifdef KASSAY_FUSED_MOTION
#undef KASSAY_FUSED_MOTION
#else
#define KASSAY_FUSED_MOTION
#endif

#include <hwy/highway.h>

#include "kernels/pic/fused/cpu/batch.hpp"
#include "kernels/pic/fused/particle.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> tag;
constexpr int lanes = hn::MaxLanes(tag);
using Real = hn::Vec<decltype(tag)>;

HWY_INLINE Real all(double value) { return Set(tag, value); }
HWY_INLINE Real load(const double* from) { return LoadU(tag, from); }
HWY_INLINE void store(Real value, double* to) { StoreU(value, tag, to); }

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
  /// The hardware's own prefetch stalls while the other passes run.
  HWY_INLINE void prefetch_next_batch(int i) const {
    for (const double* part : {x, y, z}) __builtin_prefetch(part + i + batch_size);
  }
};

HWY_INLINE Vectors vectors(Column (&columns)[3]) {
  return {columns[0].of, columns[1].of, columns[2].of};
}

HWY_INLINE Real3 operator*(Real s, const Real3& a) { return {s * a.x, s * a.y, s * a.z}; }
HWY_INLINE Real3 mul_add(Real s, const Real3& a, const Real3& b) {
  return {MulAdd(s, a.x, b.x), MulAdd(s, a.y, b.y), MulAdd(s, a.z, b.z)};
}
HWY_INLINE Real dot(const Real3& a, const Real3& b) {
  return MulAdd(a.x, b.x, MulAdd(a.y, b.y, a.z * b.z));
}
/// a x b + c
HWY_INLINE Real3 cross_add(const Real3& a, const Real3& b, const Real3& c) {
  return {MulAdd(a.y, b.z, NegMulAdd(a.z, b.y, c.x)), MulAdd(a.z, b.x, NegMulAdd(a.x, b.z, c.y)),
          MulAdd(a.x, b.y, NegMulAdd(a.y, b.x, c.z))};
}
HWY_INLINE Real3 turned(const Real3& v, Real cos, Real sin) {
  return {NegMulAdd(v.y, sin, v.x * cos), MulAdd(v.x, sin, v.y * cos), v.z};
}

/// pic::locate, rounding for rounding, so that ties fall the same way.
inline void locate_batch(const Grid grid, const double* x, const double* y, const double* z,
                         int count, Locations& at) {
  constexpr hn::Rebind<std::int32_t, decltype(tag)> node_tag;
  const Real one = all(1);
  const Real last_node = all(grid.Nr);
  at.x = x;
  at.y = y;
  at.z = z;
  for (int i = 0; i < count; i += lanes) {
    store(Sqrt(load(x + i) * load(x + i) + load(y + i) * load(y + i)), at.radius.of + i);
    const Real s = (load(z + i) - all(grid.zmin)) * all(grid.inv_dz) - all(0.5);
    const Real node = Ceil(s);
    store(s - (node - one), at.z_fraction.of + i);
    Store(DemoteTo(node_tag, node), node_tag, at.z_node + i);
  }
  for (int i = 0; i < count; i += lanes) {
    const Real radius = load(at.radius.of + i);
    const Real inverse = one / radius;
    const auto on_axis = radius == Zero(tag);
    store(IfThenElse(on_axis, one, inverse * load(x + i)), at.cos.of + i);
    store(IfThenZeroElse(on_axis, inverse * load(y + i)), at.sin.of + i);
    const Real s = radius * all(grid.inv_dr) - all(0.5);
    const Real node = Ceil(s);
    const Real t = s - (node - one);
    store(t, at.r_fraction.of + i);
    store(NegMulAdd(t, t, t), at.r_bump.of + i);
    const Real inside = IfThenElse(node < last_node, node, last_node);  // NaN goes to the edge.
    Store(DemoteTo(node_tag, inside), node_tag, at.r_node + i);
  }
}

/// pic::vay_push and the two half moves. Leaves the positions between them, and the velocities.
inline void push_batch(const AdvanceParticles& a, Batch batch, const Locations& at,
                       const Gathered& gathered, Vectors midway, Vectors velocity) {
  const Vectors position{&a.x[batch.first], &a.y[batch.first], &a.z[batch.first]};
  const Vectors momentum{&a.ux[batch.first], &a.uy[batch.first], &a.uz[batch.first]};
  const double impulse = a.q * a.dt / a.mass;
  const Real one = all(1);
  const Real rmax = all(a.rmax_gather);
  const Real half_dt = all(0.5 * a.dt);
  Column tau_columns[3], inv_gamma;
  const Vectors taus = vectors(tau_columns);

  for (int i = 0; i < batch.count; i += lanes) {
    const Real3 u = momentum.get(i);
    const Real old_inv_gamma = one / Sqrt(one + dot(u, u));
    position.prefetch_next_batch(i);
    Real Er, Et, Br, Bt, Ez_cos, Bz_cos, Ez_sin, Bz_sin;
    LoadInterleaved4(tag, gathered.transverse[i].lane, Er, Et, Br, Bt);
    LoadInterleaved4(tag, gathered.axial[i].lane, Ez_cos, Bz_cos, Ez_sin, Bz_sin);
    const auto inside = load(at.radius.of + i) < rmax;
    const Real cos = load(at.cos.of + i);
    const Real sin = load(at.sin.of + i);
    const Real3 E = turned({Er, Et, Ez_cos + Ez_sin}, cos, sin);
    const Real3 B = turned({Br, Bt, Bz_cos + Bz_sin}, cos, sin);
    const Real3 tau = IfThenElseZero(inside, all(0.5 * impulse)) * B;
    const Real3 kicked = mul_add(IfThenElseZero(inside, all(impulse * (1 / si::c))), E, u);
    const Real3 turn = cross_add(u, tau, {Zero(tag), Zero(tag), Zero(tag)});
    momentum.set(i, mul_add(old_inv_gamma, turn, kicked));
    taus.set(i, tau);
  }
  for (int i = 0; i < batch.count; i += lanes) {
    const Real3 u = momentum.get(i);
    const Real3 tau = taus.get(i);
    const Real tau2 = dot(tau, tau);
    const Real along = dot(u, tau);
    const Real sigma = one + dot(u, u) - tau2;
    const Real root = Sqrt(MulAdd(sigma, sigma, all(4) * MulAdd(along, along, tau2)));
    store(sigma + root, inv_gamma.of + i);
  }
  for (int i = 0; i < batch.count; i += lanes) {
    store(Sqrt(all(2) / load(inv_gamma.of + i)), inv_gamma.of + i);
    momentum.prefetch_next_batch(i);
  }
  for (int i = 0; i < batch.count; i += lanes) {
    const Real3 kicked = momentum.get(i);
    const Real3 t = load(inv_gamma.of + i) * taus.get(i);
    const Real3 u =
        (one / (one + dot(t, t))) * cross_add(kicked, t, mul_add(dot(kicked, t), t, kicked));
    const Real3 v = (all(si::c) * load(inv_gamma.of + i)) * u;
    const Real3 half = mul_add(half_dt, v, position.get(i));
    momentum.set(i, u);
    velocity.set(i, v);
    midway.set(i, half);
    position.set(i, mul_add(half_dt, v, half));
  }
}

inline void weigh_charges(double q, const double* w, int count, Column& charge) {
  for (int i = 0; i < count; i += lanes) {
    store(all(q) * load(w + i), charge.of + i);
    __builtin_prefetch(w + i + batch_size);
  }
}

/// Turns velocities in (x, y, z) into currents in (r, theta, z).
inline void weigh_currents(const Column& charge, const Locations& at, int count, Vectors velocity) {
  for (int i = 0; i < count; i += lanes) {
    velocity.set(i, load(charge.of + i) *
                        turned(velocity.get(i), load(at.cos.of + i), Neg(load(at.sin.of + i))));
  }
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
