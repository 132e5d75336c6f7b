#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "reference/maps.hpp"
#include "reference/pic.hpp"

namespace kassay::reference {
namespace {

using Eigen::Vector3d;

/// A coordinate in node units, split into K, the node at or above it, and t in (0, 1].
struct Coordinate {
  Index K;
  double t;

  Coordinate(double distance, double spacing) {
    const double s = distance * (1 / spacing) - 0.5;
    K = static_cast<Index>(std::fmax(-1e18, std::fmin(std::ceil(s), 1e18)));
    t = s - (std::ceil(s) - 1);
  }

  /// The weights of nodes K - 2 to K + 1.
  Eigen::Array4d weights(Index shape) const {
    if (shape == linear_shape) return {0, 1 - t, t, 0};
    const auto outer = [](double s) { return s * s * s / 6; };
    const auto inner = [](double s) { return (3 * s * s * s - 6 * s * s + 4) / 6; };
    return {outer(1 - t), inner(t), inner(1 - t), outer(t)};
  }
};

struct Particle {
  double r, theta;
  Coordinate xi, eta;

  template <class Arguments>
  Particle(const Arguments& a, Index i)
      : r(std::sqrt(a.x[i] * a.x[i] + a.y[i] * a.y[i])),
        theta(r == 0 ? 0 : std::atan2(a.y[i], a.x[i])),
        xi(a.z[i] - a.zmin, a.dz),
        eta(r, a.dr) {}
};

Index modulo(Index j, Index period) { return (j % period + period) % period; }

enum class Kind { scalar, transverse };

/// Calls visit(element, weight) for each node that a particle touches in mode m of a field.
template <class Field, class Visit>
void for_each_node(Field field, Kind kind, Index m, const Particle& p, Index shape, double ruyten,
                   const Visit& visit) {
  const Index Nz = field.extent(1), Nr = field.extent(2);
  const Eigen::Array4d wz = p.xi.weights(shape);
  const Eigen::Array4d wr =
      p.eta.weights(shape) + ruyten * p.eta.t * (1 - p.eta.t) * Eigen::Array4d(0, 1, -1, 0);
  const double parity = (m % 2 == 0 ? 1 : -1) * (kind == Kind::scalar ? 1 : -1);
  const int first = shape == linear_shape ? 1 : 0;
  for (int a = first; a < 4 - first; ++a) {
    for (int b = first; b < 4 - first; ++b) {
      const Index j = modulo(p.xi.K - 2 + a, Nz), n = std::min(p.eta.K, Nr) - 2 + b;
      const Index column = std::clamp<Index>(n < 0 ? -n - 1 : n, 0, Nr - 1);
      visit(field(m, j, column), wz[a] * wr[b] * (n < 0 ? parity : 1));
    }
  }
}

double interpolate(FieldIn field, Kind kind, const Particle& p, Index shape) {
  double value = 0;
  for (Index m = 0; m < field.extent(0); ++m) {
    Number amplitude = 0;
    for_each_node(field, kind, m, p, shape, 0,
                  [&](const Complex& node, double weight) { amplitude += weight * number(node); });
    value += (m == 0 ? 1 : 2) * std::real(amplitude * std::polar(1.0, -m * p.theta));
  }
  return value;
}

template <class Arguments>
void deposit(const Arguments& a, FieldInOut field, Kind kind, const Particle& p, double amount) {
  for (Index m = 0; m < field.extent(0); ++m) {
    const Number amplitude = amount * std::polar(1.0, m * p.theta);
    const double ruyten = a.ruyten(m, std::clamp<Index>(p.eta.K, 0, field.extent(2)));
    for_each_node(field, kind, m, p, a.shape, ruyten,
                  [&](Complex& node, double weight) { number(node) += weight * amplitude; });
  }
}

}  // namespace

void push_position(const PushPosition& a) {
  flat(a.x) += si::c * a.dt * a.x_push * flat(a.inv_gamma) * flat(a.ux);
  flat(a.y) += si::c * a.dt * a.y_push * flat(a.inv_gamma) * flat(a.uy);
  flat(a.z) += si::c * a.dt * a.z_push * flat(a.inv_gamma) * flat(a.uz);
}

void push_momentum(const PushMomentum& a) {
  for (Index i = 0; i < a.ux.size(); ++i) {
    const Vector3d E(a.Ex[i], a.Ey[i], a.Ez[i]), B(a.Bx[i], a.By[i], a.Bz[i]);
    const Vector3d old(a.ux[i], a.uy[i], a.uz[i]);
    const Vector3d tau = a.q * a.dt * B / (2 * a.mass);
    const Vector3d u = old + a.q * a.dt * E / (a.mass * si::c) + a.inv_gamma[i] * old.cross(tau);
    const double sigma = 1 + u.squaredNorm() - tau.squaredNorm();
    const double root =
        std::sqrt(sigma * sigma + 4 * (tau.squaredNorm() + std::pow(u.dot(tau), 2)));
    a.inv_gamma[i] = std::sqrt(2 / (sigma + root));
    const Vector3d t = a.inv_gamma[i] * tau;
    const Vector3d pushed = (u + u.dot(t) * t + u.cross(t)) / (1 + t.squaredNorm());
    a.ux[i] = pushed.x();
    a.uy[i] = pushed.y();
    a.uz[i] = pushed.z();
  }
}

void gather(const Gather& a) {
  for (Index i = 0; i < a.x.size(); ++i) {
    const Particle p(a, i);
    const auto cartesian = [&](FieldIn r, FieldIn t, FieldIn z) -> Vector3d {
      if (p.r >= a.rmax_gather) return Vector3d::Zero();
      const Eigen::Vector2d xy = Eigen::Rotation2Dd(p.theta) *
                                 Eigen::Vector2d(interpolate(r, Kind::transverse, p, a.shape),
                                                 interpolate(t, Kind::transverse, p, a.shape));
      return {xy.x(), xy.y(), interpolate(z, Kind::scalar, p, a.shape)};
    };
    const Vector3d E = cartesian(a.grid_Er, a.grid_Et, a.grid_Ez);
    const Vector3d B = cartesian(a.grid_Br, a.grid_Bt, a.grid_Bz);
    a.Ex[i] = E.x(), a.Ey[i] = E.y(), a.Ez[i] = E.z();
    a.Bx[i] = B.x(), a.By[i] = B.y(), a.Bz[i] = B.z();
  }
}

void deposit_charge(const DepositCharge& a) {
  for (Index i = 0; i < a.x.size(); ++i) {
    deposit(a, a.rho, Kind::scalar, Particle(a, i), a.q * a.w[i]);
  }
}

void deposit_current(const DepositCurrent& a) {
  for (Index i = 0; i < a.x.size(); ++i) {
    const Particle p(a, i);
    const Vector3d J = a.q * a.w[i] * si::c * a.inv_gamma[i] * Vector3d(a.ux[i], a.uy[i], a.uz[i]);
    const Eigen::Vector2d rt = Eigen::Rotation2Dd(-p.theta) * J.head<2>();
    deposit(a, a.Jr, Kind::transverse, p, rt[0]);
    deposit(a, a.Jt, Kind::transverse, p, rt[1]);
    deposit(a, a.Jz, Kind::scalar, p, J.z());
  }
}

void cell_index(const CellIndex& a) {
  for (Index i = 0; i < a.x.size(); ++i) {
    const Particle p(a, i);
    a.cell[i] = modulo(p.xi.K, a.Nz) * (a.Nr + 1) + std::min(p.eta.K, a.Nr);
  }
}

void sort(const Sort& a) {
  std::iota(a.order.begin(), a.order.end(), 0);
  std::ranges::stable_sort(a.order, {}, [&](Index i) { return a.cell[i]; });
  for (Index k = 0; k < a.order.size(); ++k) a.sorted_cell[k] = a.cell[a.order[k]];
  std::ranges::fill(a.prefix_sum, 0);
  for (const Index cell : a.cell) ++a.prefix_sum[cell];
  std::partial_sum(a.prefix_sum.begin(), a.prefix_sum.end(), a.prefix_sum.begin());
}

void permute(const Permute& a) {
  for (Index k = 0; k < a.result.size(); ++k) a.result[k] = a.array[a.order[k]];
}

}  // namespace kassay::reference
