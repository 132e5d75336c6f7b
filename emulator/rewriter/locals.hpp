// Gives local variables that have no initialiser the contents that the variation chooses.
#pragma once

#include <cstddef>

#include "emulator/rewriter/tokens.hpp"

namespace kassay::emulator {

/// Whether the brace at `open` starts statements, and not a class or a list of values.
bool opens_statements(Tokens& tokens, std::size_t open);

/// Adds a call of `leave_unset` after each such declaration in the block that starts at `open`.
void mark_unset_locals(Tokens& tokens, std::size_t open);

}  // namespace kassay::emulator
