// Finds the comments by which users accept findings, which the preprocessor has dropped.
#pragma once

#include <string>

#include "emulator/rewriter/tokens.hpp"

namespace kassay::emulator {

/// Code that registers the comments of every file but the system's, at start-up. Throws
/// std::runtime_error at one that names no kind of finding that can be accepted.
std::string register_acceptances(const Tokens& tokens);

}  // namespace kassay::emulator
