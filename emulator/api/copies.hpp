// Copies and fills, as graphs use them. Each throws a Fault if its shape is wrong.
#pragma once

#include "emulator/api/streams.hpp"

namespace kassay::emulator {

Task copy_task(const cudaMemcpy3DParms& copy);
Task fill_task(const cudaMemsetParams& fill);

}  // namespace kassay::emulator
