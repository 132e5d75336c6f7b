// Rewrites the variables of the device's memory spaces.
#pragma once

#include <cstddef>

#include "emulator/rewriter/rewrite.hpp"
#include "emulator/rewriter/tokens.hpp"

namespace kassay::emulator {

/// The declaration moves into a struct, which yields each variable's type. The names become
/// references to storage that the emulator knows.
void rewrite_shared(Tokens& tokens, std::size_t keyword);

/// Has the variables of a __device__, __constant__ or __managed__ declaration at namespace scope
/// register themselves at start-up. Anything else is left alone.
void register_globals(Tokens& tokens, std::size_t keyword, const Pass& pass);

/// Has a device function's static variables register themselves each time that they are reached.
void register_statics(Tokens& tokens, std::size_t keyword);

}  // namespace kassay::emulator
