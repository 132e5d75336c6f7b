// The PTX that the emulator supports.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kassay::emulator::ptx {

/// A pattern is an instruction's name, then its types in order, and then its other modifiers in any
/// order. Each of its words is a choice such as `lo|hi`, and may have a prefix:
///   ?  It is optional.
///   =  It is not passed on as a template argument.
///   ~  Both.
///
/// In the code:
///   =        At the start: the rest is assigned to the first operand.
///   $0 to $9 The operands. An instruction must have as many as the code uses.
///   $#       The number of elements of the first operand.
///   $A to $D The types.
///   #name    That name in emulated/ptx.hpp.
///   @name    The same, with the types and modifiers as its template arguments.
struct Rule {
  std::string pattern, code;
};

/// The first that fits applies.
std::vector<Rule> instructions();

/// The C++ for a name such as %tid.x, or nothing.
std::string special_register(std::string_view name);

}  // namespace kassay::emulator::ptx
