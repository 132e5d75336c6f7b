// Gaussian laser pulses.
#pragma once

#include "simulation/tables.hpp"

namespace kassay::simulation {

/// The pulse's electric field in the lab, at a point and time of the simulation's frame.
double laser_field(const Laser& laser, double r, double z, double t);

/// Throws InputError if nothing of one of the deck's pulses would ever be on the grid.
void require_pulses_on_grid(const Deck& deck, const Layout& layout);

/// Adds a pulse to this rank's owned cells of Er, Et, Ez, Br, Bt and Bz, which are on the host.
void add_direct_laser(const Laser& laser, const Deck& deck, const Layout& layout,
                      const Tables& tables, Machine& host, View<Complex, 4> fields);

}  // namespace kassay::simulation
