// Each device has its own values of the __device__ and __constant__ variables.
#pragma once

namespace kassay::emulator {

/// A variable has one address, so this puts the device's values there before its work runs.
void load_globals_of(int device);

}  // namespace kassay::emulator
