// How the box is cut into the ranks' local grids. On one open rank:
//
//     | guard | inject | damp |   physical   | damp | inject | guard |
//             '------------------- owned --------------------'
#pragma once

#include "simulation/io/deck.hpp"
#include "simulation/machine.hpp"

namespace kassay::simulation {

struct Layout {
  int rank, ranks;
  /// The neighbours. There is none at an open end, or on one periodic rank.
  std::optional<int> left, right;
  /// Cells at each end, and steps between particle exchanges.
  Index guard, inject, damp, exchange_period;

  /// This rank's cells, counted from the left edge of the physical box.
  Index first_physical, physical, first_owned, owned;

  /// The local grid, with its guard cells and PML.
  Index Nm, Nz, Nr, n_pml;
  double dz, dr;

  /// E, B and, with a PML, its four split fields.
  Index components() const { return n_pml > 0 ? 10 : 6; }
  /// The cells that are owned beyond each open end of the physical box.
  Index absorber() const { return inject + damp; }
  /// Whether the local grid is the whole of a periodic box.
  bool wraps() const { return guard == 0; }
  /// The local row of a cell.
  Index row_of(Index cell) const { return cell - first_owned + guard; }

  /// Where a cell starts, when the physical box starts at `box_zmin`.
  double edge(double box_zmin, Index cell) const {
    return box_zmin + static_cast<double>(cell) * dz;
  }
  double local_zmin(double box_zmin) const { return edge(box_zmin, first_owned - guard); }
};

/// Throws InputError, the same on every rank, if the deck cannot be cut so.
Layout lay_out(const Deck& deck, int rank, int ranks, Machine& host);

}  // namespace kassay::simulation
