// Geometry and the push, with one particle in each lane. A long chain of dependent operations would
// fill the processor's scheduler, so each pass is short, and ends with at most one root or
// division.
#if defined(KASSAY_FUSED_MOTION) == defined(HWY_TARGET_TOGGLE)  // Once per Highway target.
#ifdef KASSAY_FUSED_MOTION
#undef KASSAY_FUSED_MOTION
#else
#define KASSAY_FUSED_MOTION
#endif

#include <hwy/highway.h>

#include "kernels/pic/fused/cpu/lanes-inl.hpp"
#include "kernels/pic/fused/particle.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {

/// The stages of pic::locate, for the vector of particles at i.
class Locator {
 public:
  HWY_INLINE Locator(const Grid& grid, const double* x, const double* y, const double* z,
                     Locations& at)
      : x_(at.x = x), y_(at.y = y), z_(at.z = z), at_(at), grid_(grid) {}

  /// Rounding for rounding, since the shapes jump at rmax_gather and at nodes beyond the edge.
  HWY_INLINE void find_radius(int i) const { store(sqrt(radius_squared(i)), at_.radius.of + i); }

  HWY_INLINE void find_angle(int i) const {
    const Real radius = load(at_.radius.of + i), on_axis = is_zero(radius);
    set_angle(i, Real(1) / (radius + on_axis), on_axis);
  }

  /// Both of the above, faster, with a radius that may differ in its last bits. That will do for
  /// J, since a particle that carries a current has just been moved with roundings of its own.
  HWY_INLINE void estimate_radius_and_angle(int i) const {
    const Real square = radius_squared(i), on_axis = is_zero(square);
    const Real inverse = inverse_root(square + on_axis);
    store(square * inverse, at_.radius.of + i);
    set_angle(i, inverse, on_axis);
  }

  HWY_INLINE void find_cell(int i) const {
    const Real bias(integer_bias), half(0.5);
    // In z a tie may fall either way, since the shapes are continuous there.
    const Real z = (load(z_ + i) - Real(grid_.zmin)) * Real(grid_.inv_dz);
    const Real z_node = (z + bias) - bias;
    store((z + half) - z_node, at_.z_fraction.of + i);
    const Real r = load(at_.radius.of + i) * Real(grid_.inv_dr) - half;
    const Real r_node = ceil(r);
    store((r + Real(1)) - r_node, at_.r_fraction.of + i);
    store(mul_add(z_node, Real(1 << Locations::r_bits), bias) + min(r_node, Real(grid_.Nr)),
          at_.key.of + i);
  }

 private:
  HWY_INLINE Real radius_squared(int i) const {
    return load(x_ + i) * load(x_ + i) + load(y_ + i) * load(y_ + i);
  }

  HWY_INLINE void set_angle(int i, Real inverse_radius, Real on_axis) const {
    store(mul_add(inverse_radius, load(x_ + i), on_axis), at_.angle[0].of + i);
    store(inverse_radius * load(y_ + i), at_.angle[1].of + i);
  }

  const double *x_, *y_, *z_;
  Locations& at_;
  Grid grid_;
};

HWY_INLINE void find_runs(Locations& at, int count) {
  std::uint64_t continues = 0;
#pragma GCC unroll 16
  for (int i = 0; i < batch_size; i += Real::lanes) {
    const double* key = at.key.of + i;
    std::uint8_t bits[8] = {};
    StoreMaskBits(Real::tag, Load(Real::tag, key) == LoadU(Real::tag, key + 1), bits);
    continues |= std::uint64_t{bits[0]} << i;
  }
  at.run_ends = ~continues | std::uint64_t{1} << (count - 1);
}

/// Each of seven passes asks for the next batch of one array, since the hardware's own prefetch
/// stalls while the others run.
HWY_INLINE void prefetch(const double* current) { __builtin_prefetch(current + batch_size); }

/// What the passes over one batch of AdvanceParticles leave for each other.
struct Motion {
  Locations start, midway, end;
  Gathered gathered;
  Column tau[3];
  Column inv_gamma, tau2, along, gamma2;  ///< As in pic::vay_push
  Column shrink;                          ///< Its 1 / (1 + t^2)
  Column midway_position[3];
  Column current[3];  ///< (r, theta, z)
  Column charge[1];
};

HWY_INLINE Vectors positions(const AdvanceParticles& a, Batch batch) {
  return {&a.x[batch.first], &a.y[batch.first], &a.z[batch.first]};
}
HWY_INLINE Vectors momenta(const AdvanceParticles& a, Batch batch) {
  return {&a.ux[batch.first], &a.uy[batch.first], &a.uz[batch.first]};
}

HWY_INLINE void wrap(double* z, int count, double zmin, double zmax) {
  const Real low(zmin), high(zmax), one(1);
  Real inside(0);
  for (int i = 0; i < count; i += lanes)
    inside = inside + where_less(low, load(z + i), where_less(load(z + i), high, one));
  if (HWY_LIKELY(all_equal(inside, count / lanes))) return;
  for (int i = 0; i < count; ++i) z[i] = wrapped(z[i], zmin, zmax);
}

static HWY_NOINLINE HWY_FLATTEN void prepare_gather(const AdvanceParticles& a, const Grid& grid,
                                                    Batch batch, Motion& m) {
  const Vectors position = positions(a, batch), momentum = momenta(a, batch);
  const Locator start(grid, position.x, position.y, position.z, m.start);
  for (int i = 0; i < batch.count; i += lanes) {
    start.find_radius(i);
    const Real3 u = momentum.get(i);
    store(inverse_root(dot_add(u, u, Real(1))), m.inv_gamma.of + i);
  }
  for (int i = 0; i < batch.count; i += lanes) {
    start.find_angle(i);
    start.find_cell(i);
  }
  find_runs(m.start, batch.count);
}

/// pic::vay_push and the two half moves.
static HWY_NOINLINE HWY_FLATTEN void push(const AdvanceParticles& a, Batch batch, Motion& m) {
  const Vectors position = positions(a, batch), momentum = momenta(a, batch);
  const Vectors B = vectors(m.tau);
  const Real one = Real(1), rmax = Real(a.rmax_gather), half_dt = Real(0.5 * a.dt);
  for (int i = 0; i < batch.count; i += lanes) {
    const auto felt = [&](const Real3& field) HWY_ATTR {
      const Real3 v = turned(field, angle_of(m.start, i));
      const Real radius = load(m.start.radius.of + i);
      return Real3{where_less(radius, rmax, v.x), where_less(radius, rmax, v.y),
                   where_less(radius, rmax, v.z)};
    };
    prefetch(position.x + i);
    const auto [Er, Et, Br, Bt] = by_lane(m.gathered.transverse + i);
    const auto [Ez, Bz, more_Ez, more_Bz] = by_lane(m.gathered.axial + i);
    const Real3 u = momentum.get(i), tau = felt({Br, Bt, Bz + more_Bz});
    momentum.set(i, cross_add(load(m.inv_gamma.of + i) * u, tau, u + felt({Er, Et, Ez + more_Ez})));
    B.set(i, tau);
  }
  for (int i = 0; i < batch.count; i += lanes) {
    const Real3 u = momentum.get(i), tau = B.get(i);
    const Real tau2 = dot(tau, tau), along = dot(u, tau);
    const Real half_sigma = Real(0.5) * (dot_add(u, u, one) - tau2);
    prefetch(position.y + i);
    store(tau2, m.tau2.of + i);
    store(along, m.along.of + i);
    store(half_sigma + sqrt(mul_add(half_sigma, half_sigma, mul_add(along, along, tau2))),
          m.gamma2.of + i);
  }
  for (int i = 0; i < batch.count; i += lanes) {
    prefetch(position.z + i);
    const Real gamma2 = load(m.gamma2.of + i);
    store(gamma2 / (gamma2 + load(m.tau2.of + i)), m.shrink.of + i);
    store(inverse_root(gamma2), m.inv_gamma.of + i);
  }
  for (int i = 0; i < batch.count; i += lanes) {
    prefetch(momentum.x + i);
    const Real inv_gamma = load(m.inv_gamma.of + i);
    const Real3 kicked = momentum.get(i), t = inv_gamma * B.get(i);
    const Real3 u = load(m.shrink.of + i) *
                    cross_add(kicked, t, mul_add(inv_gamma * load(m.along.of + i), t, kicked));
    const Real step = half_dt * Real(si::c) * inv_gamma;
    const Real3 half = mul_add(step, u, position.get(i));
    momentum.set(i, u);
    vectors(m.midway_position).set(i, half);
    position.set(i, mul_add(step, u, half));
  }
}

static HWY_NOINLINE HWY_FLATTEN void prepare_deposits(const AdvanceParticles& a, const Grids& grids,
                                                      Batch batch, Motion& m) {
  const Vectors half = vectors(m.midway_position), position = positions(a, batch);
  const Vectors momentum = momenta(a, batch);
  const Locator midway(grids.current, half.x, half.y, half.z, m.midway);
  const Locator end(grids.charge, position.x, position.y, position.z, m.end);
  const Real q = Real(a.q);
  const double* w = &a.w[batch.first];
  for (int i = 0; i < batch.count; i += lanes) {
    prefetch(momentum.y + i);
    end.find_radius(i);
    midway.estimate_radius_and_angle(i);
  }
  for (int i = 0; i < batch.count; i += lanes) {
    prefetch(momentum.z + i);
    end.find_angle(i);
    end.find_cell(i);
  }
  for (int i = 0; i < batch.count; i += lanes) {
    prefetch(w + i);
    midway.find_cell(i);
    const Real charge = q * load(w + i);
    store(charge, m.charge[0].of + i);
    vectors(m.current).set(i, (charge * Real(si::c) * load(m.inv_gamma.of + i)) *
                                  turned_back(momentum.get(i), angle_of(m.midway, i)));
  }
  find_runs(m.end, batch.count);
  find_runs(m.midway, batch.count);
}

static HWY_NOINLINE HWY_FLATTEN void prepare_deposit(const FusedDepositCharge& a, const Grid& grid,
                                                     Batch batch, Locations& at, Column& charge) {
  const Locator locator(grid, &a.x[batch.first], &a.y[batch.first], &a.z[batch.first], at);
  for (int i = 0; i < batch.count; i += lanes) {
    for (const double* array : {at.x, at.y, at.z, &a.w[batch.first]}) prefetch(array + i);
    locator.find_radius(i);
    store(Real(a.q) * load(&a.w[batch.first + i]), charge.of + i);
  }
  for (int i = 0; i < batch.count; i += lanes) {
    locator.find_angle(i);
    locator.find_cell(i);
  }
  find_runs(at, batch.count);
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
