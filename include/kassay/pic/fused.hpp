// The kernels of the fused step, each of which does the work of several others.
//
// Their fields have z as the last axis, so that every FFT is contiguous and a Hankel transform is
// one real matrix product. Their vectors are (p, m, z) in real space too, so that no pass over
// the grid converts from (r, t).
#pragma once

#include "kassay/pic/types.hpp"

namespace kassay {

/// Gathers, pushes momenta, moves by dt / 2, deposits J, moves by dt / 2 and deposits rho. The
/// grid's left edge is zmin for the gather, and has moved by `grid_shift` for rho and by half of
/// that for J. Particles may come in any order, and are fastest when nearly sorted by cell.
struct AdvanceParticles {
  Index shape;
  InOut<double, "N"> x, y, z, ux, uy, uz;
  In<double, "N"> w;
  double q, mass, dt, zmin, grid_shift, dz, dr, rmax_gather;
  In<double, "Nm, Nr + 1"> ruyten;
  In<Complex, "6, Nm, Nr, Nz"> fields;      ///< Ep, Em, Ez, Bp, Bm, Bz
  InOut<Complex, "4, Nm, Nr, Nz"> sources;  ///< Jp, Jm, Jz, rho: added to
};

/// DepositCharge in the fused layout.
struct FusedDepositCharge {
  Index shape;
  In<double, "N"> x, y, z, w;
  double q, zmin, dz, dr;
  In<double, "Nm, Nr + 1"> ruyten;
  InOut<Complex, "Nm, Nr, Nz"> rho;
};

/// Hankel for K planes at once: result[k, b, j] = sum over a of field[k, a, j] matrix[k, a, b].
struct FusedHankel {
  In<Complex, "K, Nr, Nz"> field;
  In<double, "K, Nr, Nr"> matrix;
  Out<Complex, "K, Nr, Nz"> result;
};

/// The whole spectral part of a step, in the comoving form, of which V = 0 is the standard one.
/// With `correct` it filters the sources and corrects J. With `push` it then advances the split
/// fields (if Nc is 10, not 6), advances E and B without the true rho, copies rho_next to
/// rho_prev, and shifts the fields, J and rho_prev by n_move cells. Several ranks call it once for
/// each half, and exchange J in between.
struct SolveFields {
  Index correct, push;
  InOut<Complex, "Nc, Nm, Nr, Nz">
      fields;  ///< Ep, Em, Ez, Bp, Bm, Bz, then Ep, Em, Bp, Bm of the PML
  InOut<Complex, "4, Nm, Nr, Nz"> sources;  ///< Jp, Jm, Jz, rho_next
  InOut<Complex, "Nm, Nr, Nz"> rho_prev;
  In<double, "Nz"> kz, filter_z;
  In<double, "Nm, Nr"> kr, filter_r;
  In<double, "Nm, Nr, Nz"> C, S_w;
  In<Complex, "Nm, Nr, Nz"> j_coef, rho_prev_coef, rho_next_coef;
  In<Complex, "Nz"> T_eb, T_cc, T_rho, j_corr_coef, shift;
  double V;
  Index n_move;
};

/// DampPml in the fused layout, on the ten fields of SolveFields in real space.
struct FusedDampPml {
  In<double, "n_pml"> profile;
  InOut<Complex, "10, Nm, Nr, Nz"> fields;
};

namespace cuda {
Kernel<AdvanceParticles> advance_particles;
Kernel<FusedDepositCharge> fused_deposit_charge;
Kernel<FusedHankel> fused_hankel;
Kernel<SolveFields> solve_fields;
Kernel<FusedDampPml> fused_damp_pml;
}  // namespace cuda

namespace cpu {
Kernel<AdvanceParticles> advance_particles;
Kernel<FusedDepositCharge> fused_deposit_charge;
Kernel<FusedHankel> fused_hankel;
Kernel<SolveFields> solve_fields;
Kernel<FusedDampPml> fused_damp_pml;
}  // namespace cpu

}  // namespace kassay
