#include "simulation/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kassay/pic/setup.hpp"

namespace kassay::simulation {
namespace {

Index guard_cells(const Deck& deck, Machine& host) {
  if (deck.n_guard) return *deck.n_guard;
  Index count = 0;
  try {
    host.run(GuardCells{.Nz = deck.Nz,
                        .order = deck.n_order,
                        .galilean = deck.grid_speed() != 0,
                        .dz = deck.dz(),
                        .dt = deck.dt,
                        .V = deck.grid_speed(),
                        .n_guard = {&count, {}}});
  } catch (const std::invalid_argument&) {
    deck.require(false,
                 fmt::format("Nz = {} cells are too few for the guard cells of n_order = {}; "
                             "expected more cells, a lower order or an explicit n_guard",
                             deck.Nz, deck.n_order));
  }
  return count;
}

/// No particle may cross half the guard cells, less its own stencil, between two exchanges.
Index exchange_period(const Deck& deck, Index guard) {
  if (deck.exchange_period) return *deck.exchange_period;
  const double cells_per_step = 2 * si::c * deck.dt / deck.dz();
  const double steps = (static_cast<double>(guard) / 2 - 3) / cells_per_step;
  deck.require(steps >= 1,
               fmt::format("n_guard = {} is too few to hold the particles for one step of this dt; "
                           "expected at least {:.0f}",
                           guard, std::ceil(2 * (cells_per_step + 3))));
  return static_cast<Index>(std::min(steps, 1e12));
}

void assign_cells(Layout& layout, const Deck& deck, int rank) {
  const Index share = deck.Nz / layout.ranks, absorber = layout.absorber();
  const bool first = rank == 0, last = rank == layout.ranks - 1;
  layout.rank = rank;
  layout.first_physical = rank * share;
  layout.physical = last ? deck.Nz - layout.first_physical : share;
  layout.first_owned = layout.first_physical - (first ? absorber : 0);
  layout.owned = layout.physical + (first ? absorber : 0) + (last ? absorber : 0);
  layout.Nz = layout.owned + 2 * layout.guard;
}

}  // namespace

Layout lay_out(const Deck& deck, int rank, int ranks, Machine& host) {
  deck.require(ranks == 1 || deck.n_order != -1,
               fmt::format("n_order is -1; expected a finite order for {} ranks", ranks));
  const bool guarded = deck.open_z || ranks > 1;
  const Index guard = guarded ? guard_cells(deck, host) : 0,
              n_pml = deck.open_r ? deck.n_damp_r : 0;
  Layout layout{.ranks = ranks,
                .guard = guard,
                .inject = deck.open_z ? guard / 2 : 0,
                .damp = deck.open_z ? deck.n_damp_z : 0,
                .exchange_period = guarded ? exchange_period(deck, guard) : 1,
                .Nm = deck.Nm,
                .Nr = deck.Nr + n_pml,
                .n_pml = n_pml,
                .dz = deck.dz(),
                .dr = deck.dr()};
  for (int other = 0; other < ranks; ++other) {
    assign_cells(layout, deck, other);
    deck.require(
        layout.physical > 0 && layout.Nz >= 4 * guard,
        fmt::format("Nz = {} cells are too few for {} rank{} with n_guard = {}: rank {} would own "
                    "{}, and needs {}",
                    deck.Nz, ranks, ranks == 1 ? "" : "s", guard, other, layout.owned, 2 * guard));
  }
  assign_cells(layout, deck, rank);
  if (ranks > 1 && (rank > 0 || !deck.open_z)) layout.left = (rank + ranks - 1) % ranks;
  if (ranks > 1 && (rank < ranks - 1 || !deck.open_z)) layout.right = (rank + 1) % ranks;
  deck.require(deck.window_speed.value_or(0) * deck.dt <= deck.zmax - deck.zmin,
               "moving_window.v crosses the whole box in one step; expected a lower speed or dt");
  return layout;
}

}  // namespace kassay::simulation
