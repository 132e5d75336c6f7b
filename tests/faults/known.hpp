// Kernels that have one of the faults of docs/faults.md if they are asked to, and are otherwise
// right.
#pragma once

#include "kassay/array.hpp"
#include "kassay/cga.hpp"
#include "kassay/pic/boundary.hpp"
#include "kassay/pic/fields.hpp"
#include "kassay/pic/particles.hpp"
#include "kassay/pic/transform.hpp"

namespace kassay::known {

enum class Fault {
  none,
  empty_input,
  empty_grid,
  surplus_threads,
  tall_grid,
  index_wraps,
  index_wraps_unsigned,
  narrow_ids,
  missing_barrier,
  plain_add,
  unset_scratch,
  stale_scratch,
  stale_prefix_sum,
  partial_sort,
  negative_wrap,
  split_tie,
  tile_offset,
  clamped_field,
  division_on_axis,
  sign_below_axis,
  library_size,
  product_table,
  float_function,
  assumed_alignment,
};

/// How many of the sorted particles lie in each cell or before it.
struct CountPerCell {
  In<Index, "N"> cell;
  Index cells;
  Out<Index, "cells"> prefix_sum;
};

/// Numbers new particles from a counter on.
struct NumberParticles {
  In<Index, ""> next_id;
  Index N;
  Out<Index, "N"> id;
};

/// Adds each source to the two nodes round it, on a periodic line from -1 to 1.
struct Spread {
  In<double, "N"> x, strength;
  InOut<double, "nodes"> grid;
};

/// Moves the window forward, and gives the weights of the particles then in one cell, and 0 for
/// the rest. The particles are sorted, and a cell is 1 long.
struct ExtractCell {
  In<double, "N"> z, w;
  Index cells, n_move, cell;
  Out<double, "N"> selected;
};

/// Gathers a field on a line from -1 to 1, sorts the particles by z, and pushes. Results are by id.
struct GatherSortPush {
  In<double, "N"> z, u;
  In<double, "cells"> field;
  Out<double, "N"> pushed;
};

template <class Arguments>
using Faulty = void(const Arguments&, Context&, Fault);

Faulty<CountPerCell> count_per_cell;
Faulty<WrapParticles> wrap_particles;
Faulty<Filter> filter;
Faulty<Copy> copy;
Faulty<NumberParticles> number_particles;
Faulty<Spread> spread;
Faulty<ExtractCell> extract_cell;
Faulty<GatherSortPush> gather_sort_push;
Faulty<CellIndex> cell_index;
Faulty<DepositCharge> deposit_charge;
Faulty<Gather> gather;
Faulty<Hankel> hankel;
Faulty<GeometricProduct> geometric_product;

}  // namespace kassay::known
