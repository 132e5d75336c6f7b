// The tables that the other kernels take. They are computed once, on the host.
#pragma once

#include "kassay/pic/types.hpp"

namespace kassay {

/// The Hankel matrices of orders m - 1, m and m + 1, their inverses, and the radial wavenumbers.
struct HankelMatrices {
  Index Nm, Nr;
  double rmax;
  Out<double, "3, Nm, Nr, Nr"> M, invM;
  Out<double, "Nm, Nr"> kr;
};

/// The wavenumbers of the FFT, those of a stencil of even `order` (-1 is exact), and the factor
/// that moves a field by one cell.
struct ModifiedKz {
  Index Nz, order;
  double dz;
  Out<double, "Nz"> kz_true, kz;
  Out<Complex, "Nz"> shift;
};

/// The solver's coefficients: standard if V is 0, and otherwise comoving or Galilean.
struct PsatdCoefficients {
  In<double, "Nz"> kz;
  In<double, "Nm, Nr"> kr;
  double dt, V;
  Index galilean;
  Out<double, "Nm, Nz, Nr"> C, S_w;
  FieldOut j_coef, rho_prev_coef, rho_next_coef;
  Out<Complex, "Nz"> T_eb, T_cc, T_rho, j_corr_coef;
};

/// Inverse cell volumes, and Ruyten's corrections to the radial shapes.
struct CellVolumes {
  Index Nm, Nr, use_modified_volume, use_ruyten;
  double dz, rmax;
  Out<double, "Nm, Nr"> inv_volume;
  Out<double, "Nm, Nr + 1"> ruyten_linear, ruyten_cubic;
};

/// A binomial filter in each direction.
struct FilterTables {
  In<double, "Nz"> kz_true;
  In<double, "Nm, Nr"> kr;
  double dz, dr;
  Index passes_z, passes_r, compensate_z, compensate_r;
  Out<double, "Nz"> filter_z;
  Out<double, "Nm, Nr"> filter_r;
};

/// The profiles of DampZ and DampPml.
struct DampingProfiles {
  Index n_guard, n_damp, n_inject, n_pml;
  double cdt_over_dr;
  Out<double, "n_guard + n_inject + n_damp"> z_profile;
  Out<double, "n_pml"> pml_profile;
};

/// How many guard cells a stencil needs. Throws std::invalid_argument if Nz cells are too few to
/// hold its reach.
struct GuardCells {
  Index Nz, order, galilean;
  double dz, dt, V;
  Out<Index, ""> n_guard;
};

namespace cpu {
Kernel<HankelMatrices> hankel_matrices;
Kernel<ModifiedKz> modified_kz;
Kernel<PsatdCoefficients> psatd_coefficients;
Kernel<CellVolumes> cell_volumes;
Kernel<FilterTables> filter_tables;
Kernel<DampingProfiles> damping_profiles;
Kernel<GuardCells> guard_cells;
}  // namespace cpu

}  // namespace kassay
