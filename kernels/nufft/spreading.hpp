// One job of spreading, in two or three dimensions with either window, and one point's part in it.
#pragma once

#include "kassay/nufft.hpp"
#include "kernels/nufft/windows.hpp"
#include "kernels/runtime/complex.hpp"

namespace kassay::nufft {

template <int Dim, class Window>
struct Spreading {
  const double* coordinates[Dim];
  View<const Complex> strengths;
  Window windows[Dim];  ///< All of one width.
  Complex* grid;

  constexpr int width() const { return windows[0].width; }
  constexpr Index grid_size() const {
    Index size = 1;
    for (const Window& window : windows) size *= window.nodes;
    return size;
  }
  KASSAY_HOST_DEVICE Footprint locate(int axis, Index point) const {
    return windows[axis].locate(coordinates[axis][point]);
  }
};

template <class Arguments>
constexpr int dimensions = requires(Arguments a) { a.z; } ? 3 : 2;

template <class Arguments>
std::array<View<const double>, dimensions<Arguments>> coordinates_of(const Arguments& a) {
  if constexpr (dimensions<Arguments> == 2) {
    return {a.x, a.y};
  } else {
    return {a.x, a.y, a.z};
  }
}

template <class Arguments, class MakeWindow>
auto spreading_of(const Arguments& a, Complex* grid, const MakeWindow& window_for_axis) {
  Spreading<dimensions<Arguments>, decltype(window_for_axis(0))> job{.strengths = a.c,
                                                                     .grid = grid};
  for (int axis = 0; axis < dimensions<Arguments>; ++axis) {
    job.coordinates[axis] = coordinates_of(a)[axis].data();
    job.windows[axis] = window_for_axis(axis);
  }
  return job;
}

/// The job of a spread kernel.
template <class Spread>
auto gaussian_spreading(const Spread& a) {
  return spreading_of(a, a.grid.data(), [&](int axis) {
    return Gaussian::for_grid(a.grid.extent(axis), a.nspread, a.tau[axis]);
  });
}

/// The job of a transform, whose fine grid is yet to be given.
template <class Window, class Nufft>
auto fine_spreading(const Nufft& a) {
  return spreading_of(a, nullptr,
                      [&](int axis) { return Window::for_modes(a.n_modes[axis], a.eps); });
}

/// The 2D baseline takes an exponential for each node, as upstream.
inline Spreading<2, Gaussian> without_products(Spreading<2, Gaussian> job) {
  for (Gaussian& window : job.windows) window.by_products = false;
  return job;
}

/// One axis of a point's window, on an array that wraps after `extent` nodes.
template <class Window>
struct Stencil {
  typename Window::Weights weights;
  int start, extent;
};

/// Calls add(flat position, value) for each node of the windows from `Axis` on.
template <int Axis = 0, int Dim, class Window, class Add>
KASSAY_HOST_DEVICE void scatter(const Spreading<Dim, Window>& job,
                                const Stencil<Window> (&stencils)[Dim], Complex value,
                                const Add& add, Index flat = 0) {
  if constexpr (Axis == Dim) {
    add(flat, value);
  } else {
    const Stencil<Window>& stencil = stencils[Axis];
    int node = stencil.start;
    stencil.weights.for_each(job.windows[Axis], [&](double weight) {
      scatter<Axis + 1>(job, stencils, weight * value, add, flat * stencil.extent + node);
      if (++node == stencil.extent) node = 0;
    });
  }
}

/// Spreads a point straight onto the grid.
template <int Dim, class Window, class Add>
KASSAY_HOST_DEVICE void spread_point(const Spreading<Dim, Window>& job, Index point,
                                     const Add& add) {
  Stencil<Window> stencils[Dim];
  for (int axis = 0; axis < Dim; ++axis) {
    const Footprint footprint = job.locate(axis, point);
    stencils[axis].weights.set(job.windows[axis], footprint.offset);
    stencils[axis].start = footprint.start;
    stencils[axis].extent = job.windows[axis].nodes;
  }
  scatter(job, stencils, job.strengths[point], add);
}

/// Where the FFT of the fine grid has mode i of `modes`, which ascend from the most negative.
constexpr Index node_of_mode(Index i, Index modes, int nodes) {
  return i - modes / 2 + (i < modes / 2 ? nodes : 0);
}

}  // namespace kassay::nufft
