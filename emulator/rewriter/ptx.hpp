// Turns inline PTX into C++ that calls emulated/ptx.hpp, so that its accesses are checked.
#pragma once

#include <cstddef>

#include "emulator/rewriter/tokens.hpp"

namespace kassay::emulator {

/// Leaves alone what is not PTX: the host's assembly, an empty statement, or a symbol's label.
void rewrite_asm(Tokens& tokens, std::size_t keyword);

}  // namespace kassay::emulator
