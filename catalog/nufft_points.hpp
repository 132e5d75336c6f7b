// The scattered points of the non-uniform FFT's entries.
#pragma once

#include <fmt/format.h>

#include "kassay/entry.hpp"
#include "kernels/nufft/spreading.hpp"

namespace kassay::catalog {

using nufft::dimensions;
using nufft::pi;
using nufft::two_pi;

inline Axis points_axis() {
  return {
      "points", {"uniform", "radial", "clustered", "edges"}, {"uniform", "radial", "clustered"}};
}

/// On a node, at either end of the period or whole periods away, or just beside such a place.
inline double awkward_coordinate(Generator& g, Index nodes) {
  const double places[] = {0,
                           -1e-17,
                           pi,
                           -pi,
                           two_pi,
                           -two_pi,
                           g.uniform(-1e3, 1e3),
                           two_pi / nodes * g.integer(-2 * nodes, 2 * nodes)};
  const double x = places[g.integer(0, std::ssize(places) - 1)];
  return std::nextafter(x, x + static_cast<double>(g.integer(-1, 1)));
}

template <class Arguments>
void place_points(Arguments& a, Generator& g,
                  const std::array<Index, dimensions<Arguments>>& nodes) {
  const Index M = g["M"], spoke_length = static_cast<Index>(std::sqrt(M)) + 1;
  const std::string& kind = g.text("points");
  const auto coordinates = [&](int axis) {
    const View<double> x = kind == "clustered" ? g.random(-0.1, 0.1, M) : g.random(-pi, pi, M);
    for (Index j = 0; j < M && kind == "edges"; ++j) x[j] = awkward_coordinate(g, nodes[axis]);
    for (Index j = 0; j < M && kind == "radial"; ++j) {
      // Spokes through the centre, a golden angle apart.
      const Index spoke = j / spoke_length;
      const double angle = spoke * pi * (std::numbers::phi - 1);
      const double tilt = dimensions<Arguments> == 3 ? std::asin(1.0 * spoke / spoke_length) : 0;
      const double direction[] = {std::cos(angle) * std::cos(tilt),
                                  std::sin(angle) * std::cos(tilt), std::sin(tilt)};
      x[j] = (two_pi * (j % spoke_length) / spoke_length - pi) * direction[axis];
    }
    return x;
  };
  a.x = coordinates(0), a.y = coordinates(1);
  if constexpr (dimensions<Arguments> == 3) a.z = coordinates(2);
}

/// The point's values on the axes name1, name2 and so on.
template <int Dim>
std::array<Index, Dim> extents(const Generator& g, char name) {
  std::array<Index, Dim> result{};
  for (int axis = 0; axis < Dim; ++axis) result[axis] = g[fmt::format("{}{}", name, axis + 1)];
  return result;
}

template <class Arguments>
void require_points(const Arguments& a) {
  for (char name = 'x'; const View<const double> x : nufft::coordinates_of(a))
    expect_finite(x, std::string(1, name++));
  expect_finite(a.c, "c");
}

/// The size of a sum of the strengths with random phases.
inline double norm_of(View<const Complex> c) {
  long double sum = 0;
  for (const auto [re, im] : c)
    sum += static_cast<long double>(re) * re + static_cast<long double>(im) * im;
  return static_cast<double>(std::sqrt(sum));
}

}  // namespace kassay::catalog
