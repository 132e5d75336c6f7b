// Decides whether accesses that no barrier orders are a race, or one of the harmless patterns.
#pragma once

#include <cstddef>

#include "emulator/memory/buffer.hpp"

namespace kassay::emulator {

/// Remembers an access that has a rival, and reports it if it is a race.
void record_among_rivals(Buffer& buffer, std::size_t offset, std::size_t size, Access access);

/// A hook runs before its store, so only later can that be seen to have repeated a rival's value.
inline constinit bool has_unconfirmed_store = false;

/// Reports a race unless the store has left the value as it was.
void confirm_store();

/// The running thread tries an atomicCAS here, so its plain read of the word was only a guess.
void note_guess(const void* address, std::size_t size);

/// At the end of a launch, reports a read that met an atomic, unless its line led to an atomicCAS.
void confirm_guesses();

}  // namespace kassay::emulator
