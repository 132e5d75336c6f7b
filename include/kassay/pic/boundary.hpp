// The edges of the box: periodic particles, the moving window and absorbing layers.
#pragma once

#include "kassay/pic/types.hpp"

namespace kassay {

/// Brings each z into [zmin, zmax) by whole box lengths. A z that is inside keeps its bits.
struct WrapParticles {
  double zmin, zmax;
  InOut<double, "N"> z;
};

/// Moves a spectral field by n_move cells, of either sign.
struct ShiftSpectral {
  In<Complex, "Nz"> shift;
  Index n_move;
  FieldInOut field;
};

/// Multiplies the outermost rows at either end by a profile.
struct DampZ {
  In<double, "nd"> profile;
  Index use_left, use_right;
  FieldsInOut fields;
};

/// Damps the outermost columns, anisotropically.
struct DampPml {
  In<double, "n_pml"> profile;
  FieldInOut Et, Et_pml, Ez, Bt, Bt_pml, Bz;
};

namespace cuda {
Kernel<WrapParticles> wrap_particles;
Kernel<ShiftSpectral> shift_spectral;
Kernel<DampZ> damp_z;
Kernel<DampPml> damp_pml;
}  // namespace cuda

namespace cpu {
Kernel<WrapParticles> wrap_particles;
Kernel<ShiftSpectral> shift_spectral;
Kernel<DampZ> damp_z;
Kernel<DampPml> damp_pml;
}  // namespace cpu

}  // namespace kassay
