// The text of an asm statement, as PTX.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace kassay::emulator::ptx {

/// Names what the emulator lacks. It is reported if the code is reached.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Names, numbers and single other characters. A name includes its dots.
using Words = std::vector<std::string>;

struct Statement {
  enum class Kind : std::uint8_t { open, close, label, registers, instruction };

  Kind kind;
  std::string name = {};  ///< Of a label, or an instruction with its modifiers.
  Words guard = {};       ///< The predicate, perhaps after a `!`.
  std::vector<Words> operands = {};
  Words registers = {};
  bool declares_predicates = false;
};

bool is_name(std::string_view word);

/// No host's assembly has a dot in a mnemonic and ends it with a semicolon.
bool is_ptx(std::string_view text);

std::vector<Statement> parse(std::string_view text);

/// Cuts at each separator that is outside brackets.
std::vector<Words> split(const Words& words, std::string_view separator);
Words split(std::string_view text, char separator);

}  // namespace kassay::emulator::ptx
