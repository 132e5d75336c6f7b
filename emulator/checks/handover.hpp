// Order between threads that share no barrier. One thread releases: it fences and then changes a
// flag, atomically or through a volatile pointer. Another acquires: it reads that flag and fences.
#pragma once

#include "emulator/checks/order.hpp"

namespace kassay::emulator {

/// Until a launch has run a fence, no flag orders anything.
inline constinit bool launch_has_fenced = false;

void forget_fences();

/// Whether a volatile store of the running thread may be meant to change a flag.
bool is_ready_to_release();

/// The running thread reads what may be a flag.
void see_flag(const void* address);

/// The running thread changes what may be a flag, and so passes on the fences that it follows.
/// `locked_at` is what locks.hpp says of the change.
void raise_flag(const void* address, Epoch locked_at);

/// Whether flags order an earlier access to this address before such a use by the running thread.
bool is_handed_over(const Access& earlier, const void* address, Use use);

}  // namespace kassay::emulator
