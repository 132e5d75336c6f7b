// Recognises a lock: a thread exchanges a word's value for another, and later puts the first back.
#pragma once

#include <cstdint>

#include "emulator/checks/order.hpp"

namespace kassay::emulator {

/// The running thread's atomicCAS or atomicExch has changed a word. If that opens a lock, returns
/// when the thread took it, and otherwise zero.
Epoch note_exchange(const void* address, std::uint64_t old_bits, std::uint64_t new_bits);

/// The same for a volatile store. Its value is not known, so it opens any lock at its address.
Epoch note_signal(const void* address);

/// For when logical time starts again.
void forget_locks();

/// When a thread with the running one's index last opened a lock.
Epoch last_unlock();

}  // namespace kassay::emulator
