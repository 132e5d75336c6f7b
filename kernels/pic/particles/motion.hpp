// The equations of motion of one particle.
#pragma once

#include <cmath>

#include "kassay/pic/particles.hpp"

namespace kassay::pic {

struct Vector3 {
  double x, y, z;
};

constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vector3 operator*(double s, Vector3 a) { return {s * a.x, s * a.y, s * a.z}; }
constexpr double dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vector3 cross(Vector3 a, Vector3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

struct Momentum {
  Vector3 u;
  double inv_gamma;
};

/// The pusher of Vay, Phys. Plasmas 15 (2008) 056701. `impulse` is q dt / mass.
KASSAY_HOST_DEVICE inline Momentum vay_push(Momentum old, Vector3 E, Vector3 B, double impulse) {
  const Vector3 tau = (0.5 * impulse) * B;
  const Vector3 u = old.u + (impulse * (1 / si::c)) * E + old.inv_gamma * cross(old.u, tau);
  const double tau2 = dot(tau, tau);
  const double along = dot(u, tau);
  const double sigma = 1 + dot(u, u) - tau2;
  const double inv_gamma =
      std::sqrt(2 / (sigma + std::sqrt(sigma * sigma + 4 * (tau2 + along * along))));
  const Vector3 t = inv_gamma * tau;
  return {(1 / (1 + dot(t, t))) * (u + dot(u, t) * t + cross(u, t)), inv_gamma};
}

KASSAY_HOST_DEVICE inline void push_position(const PushPosition& a, Index i) {
  const double step = si::c * a.dt * a.inv_gamma[i];
  a.x[i] += step * a.x_push * a.ux[i];
  a.y[i] += step * a.y_push * a.uy[i];
  a.z[i] += step * a.z_push * a.uz[i];
}

KASSAY_HOST_DEVICE inline void push_momentum(const PushMomentum& a, Index i) {
  const Momentum pushed =
      vay_push({{a.ux[i], a.uy[i], a.uz[i]}, a.inv_gamma[i]}, {a.Ex[i], a.Ey[i], a.Ez[i]},
               {a.Bx[i], a.By[i], a.Bz[i]}, a.q * a.dt / a.mass);
  a.ux[i] = pushed.u.x;
  a.uy[i] = pushed.u.y;
  a.uz[i] = pushed.u.z;
  a.inv_gamma[i] = pushed.inv_gamma;
}

}  // namespace kassay::pic
