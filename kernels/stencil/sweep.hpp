// What the Jacobi kernels share: one cell's update, and how sweeps and tiles are divided.
#pragma once

#include <algorithm>
#include <utility>

#include "kassay/stencil.hpp"

namespace kassay::stencil {

using GridIn = View<const double, 2>;
using GridOut = View<double, 2>;

/// Every variant adds in this order, so all give the same bits.
constexpr double mean(double right, double left, double above, double below) {
  return 0.25 * (right + left + above + below);
}

constexpr double mean_around(GridIn a, Index j, Index i) {
  return mean(a(j, i + 1), a(j, i - 1), a(j - 1, i), a(j + 1, i));
}

constexpr bool is_interior(GridIn a, Index j, Index i) {
  return j > 0 && j < a.extent(0) - 1 && i > 0 && i < a.extent(1) - 1;
}

constexpr bool has_interior(GridIn a) { return is_interior(a, 1, 1); }

constexpr void relax_cell(const Jacobi& a, Index j, Index i) {
  const double value = mean_around(a.a, j, i);
  a.error(j, i) = value - a.a(j, i);
  a.a_new(j, i) = value;
}

/// Some sweeps from one grid to another, border included.
struct Pass {
  GridIn from;
  GridOut to;
  int sweeps;
  bool is_last;
};

/// Divides a solve into passes of at most `depth` sweeps, to `spare` and back. Their number is
/// even, so that the result ends in `a`; the first has no sweep if there is only one to make.
template <class Body>
void for_each_pass(const JacobiSolve& a, double* spare, int depth, const Body& body) {
  GridOut from = a.a, to(spare, a.a.shape());
  Index sweeps_left = a.sweeps;
  for (Index passes = 2 * ((a.sweeps - 1) / (2 * depth) + 1); passes > 0; --passes) {
    const auto sweeps = static_cast<int>(sweeps_left / passes);
    body(Pass{from, to, sweeps, passes == 1});
    sweeps_left -= sweeps;
    std::swap(from, to);
  }
}

/// One axis of a tile with its halo. The tile is swept as if its outermost cells were a fixed
/// border. That error moves inwards by a cell a sweep, and so never leaves the halo.
struct Span {
  Index first;             ///< In the grid.
  int size;                ///< With the halo.
  int own_begin, own_end;  ///< The cells that the tile writes back, counted from `first`.

  constexpr Span(Index tile, int own_size, int halo, Index extent)
      : first(std::max<Index>(tile * own_size - halo, 0)),
        size(static_cast<int>(std::min((tile + 1) * own_size + halo, extent) - first)),
        own_begin(static_cast<int>(tile * own_size - first)),
        own_end(std::min(own_begin + own_size, size)) {}

  constexpr bool owns(int cell) const { return cell >= own_begin && cell < own_end; }
  constexpr bool is_inner(int cell) const { return cell > 0 && cell < size - 1; }
};

constexpr Index tiles_along(Index extent, int own_size) { return (extent - 1) / own_size + 1; }

}  // namespace kassay::stencil
