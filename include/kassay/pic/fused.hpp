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
  Index wrap;  ///< Whether to start as WrapParticles does, with the grid as the box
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

/// The whole spectral part of a step with its FFTs, so fields and sources come in (kr, z). It has
/// the comoving form. With V = 0 it must be given the standard scheme's tables.
///
/// With `correct` it transforms and filters the sources, corrects J, and copies rho_next to
/// rho_prev. With `push` it advances the split fields, if Nc is 10, and then E and B without the
/// true rho. Whichever of rho_prev, J and the fields these finish, it shifts by n_move cells. The
/// fields return to (kr, z). So does J unless it has been pushed with, so that several ranks can
/// exchange it between a call for each half; otherwise the sources stay spectral.
struct SolveFields {
  Index correct, push;
  /// Ep, Em, Ez, Bp, Bm, Bz, then Ep, Em, Bp, Bm of the PML
  InOut<Complex, "Nc, Nm, Nr, Nz"> fields;
  InOut<Complex, "4, Nm, Nr, Nz"> sources;  ///< Jp, Jm, Jz, rho_next
  InOut<Complex, "Nm, Nr, Nz"> rho_prev;    ///< Spectral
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
