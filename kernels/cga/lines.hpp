// A line as its six free numbers, and the cost between two with no multivector.
#pragma once

#include <cmath>
#include <limits>

#include "kassay/view.hpp"

namespace kassay::cga {

inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// Lines whose kappa, 2 + 2 cos(angle), is no greater than this are anti-parallel.
inline constexpr double least_kappa = 1e-9;

struct Vector {
  double x, y, z;
};

constexpr Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vector cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

struct Line {
  Vector direction, moment;
};

constexpr Line line_at(View<const double, 2> lines, Index i) {
  return {{lines(i, 21), lines(i, 24), lines(i, 25)}, {lines(i, 22), -lines(i, 19), lines(i, 17)}};
}

constexpr void store_line(Line line, View<double> coefficients) {
  const auto [d, m] = line;
  for (double& coefficient : coefficients) coefficient = 0;
  coefficients[21] = d.x, coefficients[24] = d.y, coefficients[25] = d.z;
  coefficients[22] = coefficients[23] = m.x;
  coefficients[19] = coefficients[20] = -m.y;
  coefficients[17] = coefficients[18] = m.z;
}

constexpr double kappa_of(Line a, Line b) { return 2 + 2 * dot(a.direction, b.direction); }

KASSAY_HOST_DEVICE inline double closed_form_cost(Line a, Line b) {
  const double kappa = kappa_of(a, b), inverse = 1 / kappa;
  const double s = dot(a.direction, b.moment) + dot(b.direction, a.moment);
  const Vector v = cross(a.direction, b.moment) + cross(a.moment, b.direction);
  // Choosing a constant, and not the result, leaves no branch to stop a loop's vectorisation.
  const double two = kappa > least_kappa ? 2 : undefined;
  return two - std::sqrt(kappa) + (dot(v, v) + s * s * (1 - inverse)) * inverse;
}

}  // namespace kassay::cga
