// Kernels on particles: the push, gather and deposit, and the sort by cell.
#pragma once

#include "kassay/pic/types.hpp"

namespace kassay {

/// Moves particles for a time dt, scaled on each axis by its own factor.
struct PushPosition {
  In<double, "N"> ux, uy, uz, inv_gamma;
  double dt, x_push, y_push, z_push;
  InOut<double, "N"> x, y, z;
};

/// Advances momenta by dt with Vay's pusher.
struct PushMomentum {
  In<double, "N"> Ex, Ey, Ez, Bx, By, Bz;
  double q, mass, dt;
  InOut<double, "N"> ux, uy, uz, inv_gamma;
};

/// Interpolates E and B to the particles. Those at or beyond `rmax_gather` get zero.
struct Gather {
  Index shape;
  In<double, "N"> x, y, z;
  double zmin, dz, dr, rmax_gather;
  FieldIn grid_Er, grid_Et, grid_Ez, grid_Br, grid_Bt, grid_Bz;
  Out<double, "N"> Ex, Ey, Ez, Bx, By, Bz;
};

/// Adds the charge of particles, in any order, to the grid.
struct DepositCharge {
  Index shape;
  In<double, "N"> x, y, z, w;
  double q, zmin, dz, dr;
  In<double, "Nm, Nr + 1"> ruyten;
  FieldInOut rho;
};

/// Adds the current of particles, in any order, to the grid.
struct DepositCurrent {
  Index shape;
  In<double, "N"> x, y, z, w, ux, uy, uz, inv_gamma;
  double q, zmin, dz, dr;
  In<double, "Nm, Nr + 1"> ruyten;
  FieldInOut Jr, Jt, Jz;
};

/// Finds each particle's sorting cell, one of Nz (Nr + 1).
struct CellIndex {
  In<double, "N"> x, y, z;
  double zmin, dz, dr;
  Index Nz, Nr;
  Out<Index, "N"> cell;
};

/// The stable order of the particles by cell, and the inclusive count of particles per cell.
struct Sort {
  In<Index, "N"> cell;
  Index n_cells;
  Out<Index, "N"> order, sorted_cell;
  Out<Index, "n_cells"> prefix_sum;
};

/// result[k] = array[order[k]]
struct Permute {
  In<Word, "N"> array;
  In<Index, "N"> order;
  Out<Word, "N"> result;
};

namespace cuda {
Kernel<PushPosition> push_position;
Kernel<PushMomentum> push_momentum;
Kernel<Gather> gather;
Kernel<DepositCharge> deposit_charge, deposit_charge_shared_tile;
Kernel<DepositCurrent> deposit_current, deposit_current_shared_tile;
Kernel<CellIndex> cell_index;
Kernel<Sort> sort;
Kernel<Permute> permute;
}  // namespace cuda

namespace cpu {
Kernel<PushPosition> push_position;
Kernel<PushMomentum> push_momentum;
Kernel<Gather> gather;
Kernel<DepositCharge> deposit_charge;
Kernel<DepositCurrent> deposit_current;
Kernel<CellIndex> cell_index;
Kernel<Sort> sort;
Kernel<Permute> permute;
}  // namespace cpu

}  // namespace kassay
