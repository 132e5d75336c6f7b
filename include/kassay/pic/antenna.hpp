// Adds a laser antenna's sources, which lie in two rows, to the grid.
#pragma once

#include "kassay/pic/types.hpp"

namespace kassay {

/// Adds the buffer to rows iz_min and iz_min + 1.
struct AddCharge {
  Index iz_min;
  In<Complex, "Nm, 2, Nr"> rho_buffer;
  FieldInOut rho;
};

/// AddCharge for the three components of J.
struct AddCurrent {
  Index iz_min;
  In<Complex, "Nm, 2, Nr"> Jr_buffer, Jt_buffer, Jz_buffer;
  FieldInOut Jr, Jt, Jz;
};

namespace cuda {
Kernel<AddCharge> add_charge;
Kernel<AddCurrent> add_current;
}  // namespace cuda

namespace cpu {
Kernel<AddCharge> add_charge;
Kernel<AddCurrent> add_current;
}  // namespace cpu

}  // namespace kassay
