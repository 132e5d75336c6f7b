// Kernels on every element of a field: normalising, filtering and the spectral solver.
#pragma once

#include "kassay/pic/types.hpp"

namespace kassay {

/// Sets every element to zero.
struct Erase {
  FieldInOut field;
};

/// Turns deposited charge or current into a density.
struct DivideByVolume {
  In<double, "Nm, Nr"> inv_volume;
  FieldInOut field;
};

/// Smooths a spectral field.
struct Filter {
  In<double, "Nz"> filter_z;
  In<double, "Nm, Nr"> filter_r;
  FieldInOut field;
};

/// rho_prev takes the values of rho_next, which becomes zero.
struct PushRho {
  FieldInOut rho_prev, rho_next;
};

/// Adds the curl-free current that makes J conserve charge.
struct CorrectCurrents {
  FieldIn rho_prev, rho_next;
  In<double, "Nz"> kz;
  In<double, "Nm, Nr"> kr;
  double dt;
  FieldInOut Jp, Jm, Jz;
};

/// CorrectCurrents for the comoving and Galilean schemes.
struct CorrectCurrentsComoving {
  FieldIn rho_prev, rho_next;
  In<double, "Nz"> kz;
  In<double, "Nm, Nr"> kr;
  In<Complex, "Nz"> T_eb, T_cc, j_corr_coef;
  FieldInOut Jp, Jm, Jz;
};

/// One step of the pseudo-spectral analytical time-domain (PSATD) solver.
struct PushEb {
  FieldIn Jp, Jm, Jz, rho_prev, rho_next;
  In<double, "Nz"> kz;
  In<double, "Nm, Nr"> kr;
  In<double, "Nm, Nz, Nr"> C, S_w, j_coef, rho_prev_coef, rho_next_coef;
  double dt;
  Index use_true_rho;
  FieldInOut Ep, Em, Ez, Bp, Bm, Bz;
};

/// PushEb for the comoving and Galilean schemes, which differ only in their tables.
struct PushEbComoving {
  FieldIn Jp, Jm, Jz, rho_prev, rho_next;
  In<double, "Nz"> kz;
  In<double, "Nm, Nr"> kr;
  In<double, "Nm, Nz, Nr"> C, S_w;
  FieldIn j_coef, rho_prev_coef, rho_next_coef;
  In<Complex, "Nz"> T_eb, T_cc, T_rho;
  double V;
  Index use_true_rho;
  FieldInOut Ep, Em, Ez, Bp, Bm, Bz;
};

/// Advances the split fields of the radial PML. It needs the Ez and Bz from before PushEb.
struct PushPml {
  FieldIn Ez, Bz;
  In<double, "Nm, Nr"> kr;
  In<double, "Nm, Nz, Nr"> C, S_w;
  FieldInOut Ep_pml, Em_pml, Bp_pml, Bm_pml;
};

/// PushPml for the comoving and Galilean schemes.
struct PushPmlComoving {
  FieldIn Ez, Bz;
  In<double, "Nm, Nr"> kr;
  In<double, "Nm, Nz, Nr"> C, S_w;
  In<Complex, "Nz"> T_eb;
  FieldInOut Ep_pml, Em_pml, Bp_pml, Bm_pml;
};

namespace cuda {
Kernel<Erase> erase;
Kernel<DivideByVolume> divide_by_volume;
Kernel<Filter> filter;
Kernel<PushRho> push_rho;
Kernel<CorrectCurrents> correct_currents;
Kernel<CorrectCurrentsComoving> correct_currents_comoving;
Kernel<PushEb> push_eb;
Kernel<PushEbComoving> push_eb_comoving;
Kernel<PushPml> push_pml;
Kernel<PushPmlComoving> push_pml_comoving;
}  // namespace cuda

namespace cpu {
Kernel<Erase> erase;
Kernel<DivideByVolume> divide_by_volume;
Kernel<Filter> filter;
Kernel<PushRho> push_rho;
Kernel<CorrectCurrents> correct_currents;
Kernel<CorrectCurrentsComoving> correct_currents_comoving;
Kernel<PushEb> push_eb;
Kernel<PushEbComoving> push_eb_comoving;
Kernel<PushPml> push_pml;
Kernel<PushPmlComoving> push_pml_comoving;
}  // namespace cpu

}  // namespace kassay
