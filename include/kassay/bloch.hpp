// Batches of 3 by 3 operations, and the Bloch simulator that is built from them.
#pragma once

#include "kassay/context.hpp"

namespace kassay {

// Matrices are indexed by item, row and column.

struct CopyMatrices {
  In<double, "B, 3, 3"> src;
  InOut<double, "B, 3, 3"> dst;
};

struct ScaleVectors {
  In<double, "B"> s;
  InOut<double, "B, 3"> v;
};

struct MultiplyMatrices {
  In<double, "B, 3, 3"> a, b;
  Out<double, "B, 3, 3"> product;
};

struct ApplyMatrices {
  In<double, "B, 3, 3"> a;
  In<double, "B, 3"> v;
  Out<double, "B, 3"> result;
};

/// The echoes of S spins in an inversion-recovery balanced-SSFP train of P pulses, in the last of
/// `repeats` passes. Times are in ms, df in Hz and angles in radians. See docs/bloch.md.
struct SimulateSpins {
  In<double, "S"> t1, t2, df, pd;
  In<double, "P"> flip, phase, tr;
  double ti;
  Index repeats;
  Out<Complex, "S, P"> signal;
};

namespace cuda {
Kernel<CopyMatrices> copy_matrices, copy_matrices_flat;
Kernel<ScaleVectors> scale_vectors, scale_vectors_flat;
Kernel<MultiplyMatrices> multiply_matrices, multiply_matrices_flat;
Kernel<ApplyMatrices> apply_matrices, apply_matrices_flat;
Kernel<SimulateSpins> simulate_spins, simulate_spins_registers;
}  // namespace cuda

namespace cpu {
Kernel<CopyMatrices> copy_matrices;
Kernel<ScaleVectors> scale_vectors;
Kernel<MultiplyMatrices> multiply_matrices;
Kernel<ApplyMatrices> apply_matrices;
Kernel<SimulateSpins> simulate_spins, simulate_spins_series;
}  // namespace cpu

}  // namespace kassay
