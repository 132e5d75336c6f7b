// Order between threads that share no barrier. One thread writes, fences and then changes a flag,
// atomically or through a volatile pointer. Another sees the flag, and may then use what was
// written.
#pragma once

namespace kassay::emulator {

/// Until a launch has run a fence, nothing else here need be called.
inline constinit bool launch_has_fenced = false;

void forget_fences();

/// Whether the running thread follows a fence that no flag has yet passed on.
bool follows_fence();

/// The running thread changes this flag, and so passes on the fences that it follows.
void raise_flag(const void* address);

/// The running thread reads what may be a flag.
void see_flag(const void* address);

}  // namespace kassay::emulator
