// The tile of the `wavefront` variant, and the rows of it that are alive.
#pragma once

#include "kernels/stencil/sweep.hpp"

namespace kassay::stencil {

inline constexpr int depth = 16, own_rows = 512, own_columns = 512;
/// The rows that a sweep advances at a time.
inline constexpr int stride = 3;

class RowRing {
 public:
  /// Row j after some sweeps. It has the place of row j - 1 of the sweep before.
  double* row(int sweeps, int j) { return values_[(j - sweeps + slots) % slots] + margin; }

 private:
  static constexpr int slots = 2 * depth + stride;
  static constexpr int margin = 8;  // Vectors may run over either end of a row.

  alignas(64) double values_[slots][own_columns + 2 * depth + 2 * margin] = {};
};

}  // namespace kassay::stencil
