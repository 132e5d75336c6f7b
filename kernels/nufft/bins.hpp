// Divides a grid into square or cubic bins. A point belongs to the bin in which its window starts.
#pragma once

#include "kernels/nufft/spreading.hpp"

namespace kassay::nufft {

template <int Dim>
struct Bins {
  int shift;  ///< A bin has 2^shift nodes on each axis.
  int along[Dim];

  template <class Window>
  constexpr Bins(const Spreading<Dim, Window>& job, int log2_side) : shift(log2_side), along{} {
    for (int axis = 0; axis < Dim; ++axis)
      along[axis] = ((job.windows[axis].nodes - 1) >> shift) + 1;
  }

  constexpr int side() const { return 1 << shift; }
  constexpr int within(int node) const { return node & (side() - 1); }

  constexpr Index count() const {
    Index count = 1;
    for (const int bins : along) count *= bins;
    return count;
  }

  constexpr Index containing(const std::array<int, Dim>& node) const {
    Index bin = 0;
    for (int axis = 0; axis < Dim; ++axis) bin = bin * along[axis] + (node[axis] >> shift);
    return bin;
  }

  constexpr std::array<int, Dim> origin(Index bin) const {
    std::array<int, Dim> node{};
    for (int axis = Dim - 1; axis >= 0; bin /= along[axis--]) {
      node[axis] = static_cast<int>(bin % along[axis]) << shift;
    }
    return node;
  }
};

}  // namespace kassay::nufft
