#pragma once

#include "kassay/pic/fused.hpp"
#include "reference/reference.hpp"

namespace kassay::reference {

Reference<AdvanceParticles> advance_particles;
Reference<FusedDepositCharge> fused_deposit_charge;
Reference<FusedHankel> fused_hankel;
Reference<SolveFields> solve_fields;
Reference<FusedDampPml> fused_damp_pml;

}  // namespace kassay::reference
