// Finds the reads that a kernel makes through its __restrict__ pointers.
#pragma once

#include <cstddef>

#include "emulator/rewriter/tokens.hpp"

namespace kassay::emulator {

/// Puts `read_restricted` round each `p[i]` and `*p` in the body that starts at `open`, where `p`
/// is such a parameter of the declaration that starts at `first`, or a local pointer made from one.
void mark_restricted_reads(Tokens& tokens, std::size_t first, std::size_t open);

}  // namespace kassay::emulator
