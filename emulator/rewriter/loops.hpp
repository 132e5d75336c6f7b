// Has each loop of device code tell the emulator of its passes.
#pragma once

#include <cstddef>

#include "emulator/rewriter/tokens.hpp"

namespace kassay::emulator {

/// For the function whose body starts at `open`. See include/emulated/loops.hpp.
void mark_loops(Tokens& tokens, std::size_t open);

}  // namespace kassay::emulator
