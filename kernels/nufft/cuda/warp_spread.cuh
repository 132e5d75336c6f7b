// How one warp spreads its share of the sorted points. Its lanes go over the nodes of one point at
// a time, so they never collide, and its tile of shared memory needs no atomics.
#pragma once

#include "kernels/nufft/bins.hpp"
#include "kernels/nufft/polynomials.hpp"
#include "kernels/runtime/atomic.cuh"
#include "kernels/runtime/warp.cuh"

namespace kassay::cuda {

/// Where a point's window begins on each axis. This is decided once, and stored: nvcc fuses
/// multiplies and adds differently in each kernel, so a second kernel could put a point that lies
/// on a node at the next one, outside its bin.
template <int Dim>
using Footprints = std::array<nufft::Footprint, Dim>;

template <int Dim>
struct SortedPoints {
  View<Index> bins, points;
  View<Footprints<Dim>> footprints;  ///< In the points' own order.
};

/// A square or cube of nodes.
template <int Dim>
struct Box {
  int side, size;
  unsigned reciprocal;

  /// `side` is from 2 to 128.
  constexpr explicit Box(int side)
      : side(side), size(side * side * (Dim == 3 ? side : 1)), reciprocal(~0U / side + 1) {}

  /// Returns the quotient, and leaves the remainder. A GPU has no instruction for this.
  __device__ int divide(int& number) const {
    const int quotient = static_cast<int>(__umulhi(number, reciprocal));
    number -= quotient * side;
    return quotient;
  }

  __device__ std::array<int, Dim> node_at(int flat) const {
    std::array<int, Dim> node;
    for (int axis = Dim - 1; axis > 0; --axis) {
      node[axis] = flat;
      flat = divide(node[axis]);
    }
    node[0] = flat;
    return node;
  }
};

/// The points whose weights a warp works out together.
inline constexpr int batch_size = 8;

template <int Dim>
struct BatchPoint {
  Complex strength;
  Index bin;
  int start[Dim];
  bool has_company;  ///< Enough points of its bin follow it to pay for a tile.
};

/// A warp's shared memory: a batch of points, their weights, and a tile.
template <int Dim>
struct WarpLayout {
  Box<Dim> window;
  Box<Dim> tile;  ///< A bin, and the windows that start in it.
  bool has_tile;

  constexpr int weights() const { return batch_size * Dim * window.side; }
  constexpr std::size_t bytes() const {
    return batch_size * sizeof(BatchPoint<Dim>) + weights() * sizeof(double) +
           (has_tile ? tile.size * sizeof(Complex) : 0);
  }
};

/// The Gaussian needs no table of coefficients.
struct NoPolynomials {};

__device__ inline double weight_at(const nufft::Gaussian& window, const NoPolynomials& /*none*/,
                                   double offset, int node) {
  return std::exp(-window.decay * (offset + node) * (offset + node));
}

__device__ inline double weight_at(const nufft::Semicircle& window,
                                   const nufft::Polynomials& polynomials, double offset, int node) {
  const double x = nufft::Polynomials::variable(offset, window.width);
  double weight = 0;
  for (int power = polynomials.terms - 1; power >= 0; --power) {
    weight = weight * x + polynomials.coefficients[power][node];
  }
  return weight;
}

template <int Dim, class Window>
class WarpSpread {
 public:
  __device__ WarpSpread(const nufft::Spreading<Dim, Window>& job, const nufft::Bins<Dim>& bins,
                        const WarpLayout<Dim>& layout, Complex* block_memory)
      : job_(job),
        bins_(bins),
        layout_(layout),
        batch_(reinterpret_cast<BatchPoint<Dim>*>(
            block_memory + warp_.number * (layout.bytes() / sizeof(Complex)))),
        weights_(reinterpret_cast<double*>(batch_ + batch_size)),
        tile_(reinterpret_cast<Complex*>(weights_ + layout.weights())) {}

  template <class Table>
  __device__ void spread(const SortedPoints<Dim>& sorted, Index first, Index end,
                         const Table& table) {
    for (; first < end; first += batch_size) {
      const int count = static_cast<int>(min(Index{batch_size}, end - first));
      prepare_batch(sorted, first, count, end, table);
      for (int k = 0; k < count; ++k) spread_point(k);
    }
    empty_tile();
  }

 private:
  static constexpr Index no_bin = -1;

  template <class Table>
  __device__ void prepare_batch(const SortedPoints<Dim>& sorted, Index first, int count, Index end,
                                const Table& table) {
    const int company = layout_.tile.size / layout_.window.size;
    for (int task = warp_.lane; task < count * Dim * layout_.window.side; task += warp_.lanes) {
      int node = task;
      const int row = layout_.window.divide(node), k = row / Dim, axis = row % Dim;
      const Index i = first + k, point = sorted.points[i];
      const nufft::Footprint footprint = sorted.footprints[point][axis];
      // Indexing the windows by a variable would send them to local memory.
      const Window window = axis == 0   ? job_.windows[0]
                            : axis == 1 ? job_.windows[1]
                                        : job_.windows[Dim - 1];
      weights_[task] = weight_at(window, table, footprint.offset, node);
      if (node == 0) batch_[k].start[axis] = footprint.start;
    }
    for (int k = warp_.lane; k < count; k += warp_.lanes) {
      const Index i = first + k, bin = sorted.bins[i];
      batch_[k].strength = job_.strengths[sorted.points[i]];
      batch_[k].bin = bin;
      batch_[k].has_company =
          layout_.has_tile && i + company < end && sorted.bins[i + company] == bin;
    }
    warp_.sync();
  }

  __device__ Complex& grid_at(const int* origin, const std::array<int, Dim>& node) const {
    Index flat = 0;
    for (int axis = 0; axis < Dim; ++axis) {
      const int nodes = job_.windows[axis].nodes;
      flat = flat * nodes + nufft::wrapped(origin[axis] + node[axis], nodes);
    }
    return job_.grid[flat];
  }

  __device__ Complex& tile_at(const int* start, const std::array<int, Dim>& node) const {
    int flat = 0;
    for (int axis = 0; axis < Dim; ++axis)
      flat = flat * layout_.tile.side + bins_.within(start[axis]) + node[axis];
    return tile_[flat];
  }

  /// A point with few neighbours goes straight to the grid.
  __device__ void spread_point(int k) {
    const BatchPoint<Dim>& point = batch_[k];
    if (point.bin != tile_bin_) {
      empty_tile();
      if (point.has_company) open_tile(point.bin);
    }
    const Complex strength = point.strength;
    int start[Dim];
    for (int axis = 0; axis < Dim; ++axis) start[axis] = point.start[axis];
    const double* const weights = weights_ + k * Dim * layout_.window.side;
    for (int flat = warp_.lane; flat < layout_.window.size; flat += warp_.lanes) {
      const std::array<int, Dim> node = layout_.window.node_at(flat);
      double weight = 1;
      for (int axis = 0; axis < Dim; ++axis)
        weight *= weights[axis * layout_.window.side + node[axis]];
      if (tile_bin_ == no_bin) {
        add_atomically(grid_at(start, node), weight * strength);
      } else {
        Complex& sum = tile_at(start, node);
        sum = Complex(sum) + weight * strength;
      }
    }
    warp_.sync();
  }

  __device__ void open_tile(Index bin) {
    tile_bin_ = bin;
    for (int flat = warp_.lane; flat < layout_.tile.size; flat += warp_.lanes) tile_[flat] = {0, 0};
    warp_.sync();
  }

  /// A lane empties the nodes that it will clear, so no barrier need come between.
  __device__ void empty_tile() {
    if (tile_bin_ == no_bin) return;
    const std::array<int, Dim> origin = bins_.origin(tile_bin_);
    for (int flat = warp_.lane; flat < layout_.tile.size; flat += warp_.lanes) {
      const Complex sum = tile_[flat];
      if (sum.re != 0 || sum.im != 0)
        add_atomically(grid_at(origin.data(), layout_.tile.node_at(flat)), sum);
    }
    tile_bin_ = no_bin;
  }

  const OwnWarp warp_;
  const nufft::Spreading<Dim, Window>& job_;
  const nufft::Bins<Dim>& bins_;
  const WarpLayout<Dim>& layout_;
  BatchPoint<Dim>* batch_;
  double* weights_;
  Complex* tile_;
  Index tile_bin_ = no_bin;
};

}  // namespace kassay::cuda
