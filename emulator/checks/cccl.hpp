// What CUB and Thrust do on purpose, and would otherwise be a finding.
#pragma once

#include "emulator/checks/order.hpp"

namespace kassay::emulator {

/// Their collectives move whole tiles through shared memory, and discard what is beyond the data.
bool is_spare_read_of_cccl(const void* site);

bool is_intended_race_of_cccl(const void* site, Access rival);

}  // namespace kassay::emulator
