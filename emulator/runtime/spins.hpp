// Notices a thread that spins, so that it lets the others run.
#pragma once

#include <cstddef>

namespace kassay::emulator {

/// The running thread reads, by an atomic or a volatile access, memory that it may read.
void note_poll(const void* address, std::size_t size);

/// Comes before such a read, and pauses the thread if it has seen nothing new for a while.
void pause_if_idle(const void* site, const void* address);

}  // namespace kassay::emulator
