// Refuses, by name, what the emulator does not support.
#pragma once

#include "emulator/rewriter/tokens.hpp"

namespace kassay::emulator {

/// Throws std::runtime_error with the place and the feature.
void refuse_unsupported(Tokens& tokens);

}  // namespace kassay::emulator
