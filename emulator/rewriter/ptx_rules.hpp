// The C++ that each PTX instruction stands for.
#pragma once

#include <string>

#include "emulator/rewriter/ptx_syntax.hpp"

namespace kassay::emulator::ptx {

inline const std::string qualifier = "::kassay::emulator::ptx::";

struct Operand {
  /// An expression for each element of a vector or side of a `|`. Empty for the sink `_`.
  Words parts;
  bool is_writable = true;
};

/// Throws Unsupported if no rule has the instruction's first word.
void require_opcode(const std::string& name);

/// C++ statements for an instruction, whose name includes its modifiers. Throws Unsupported.
std::string translate(const std::string& name, std::vector<Operand> operands);

}  // namespace kassay::emulator::ptx
