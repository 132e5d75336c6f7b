#pragma once

#include "kassay/bloch.hpp"
#include "reference/reference.hpp"

namespace kassay::reference {

Reference<CopyMatrices> copy_matrices;
Reference<ScaleVectors> scale_vectors;
Reference<MultiplyMatrices> multiply_matrices;
Reference<ApplyMatrices> apply_matrices;
Reference<SimulateSpins> simulate_spins;

}  // namespace kassay::reference
