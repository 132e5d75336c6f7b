#include "emulator/rewriter/loops.hpp"

namespace kassay::emulator {

void mark_loops(Tokens& tokens, std::size_t open) {
  // Each `if` has its `else`, so neither can take one of the program's, or needs a closing brace.
  constexpr std::string_view before =
      "if ([[maybe_unused]] unsigned long long kassay_outer "
      "__attribute__((cleanup(kassay_leave_loop))) = "
      "::kassay::emulator::enter_loop(); false) {} else ";
  constexpr std::string_view at_each_pass = " if (::kassay::emulator::start_pass()) {} else";
  for (std::size_t i = open, close = tokens.partner(open); i < close; ++i) {
    if (!is_any(tokens[i], {"for", "while", "do"})) continue;
    const std::size_t head_end = tokens[i].text == "do" ? i : tokens.partner(i + 1);
    const std::string_view pragmas = tokens[i].space;
    const bool must_follow_pragma =
        pragmas.find("#pragma omp") != pragmas.npos || pragmas.find("#pragma GCC") != pragmas.npos;
    if (tokens[head_end + 1].text == ";" || must_follow_pragma) continue;
    tokens[i].output.insert(0, before);
    tokens[head_end].output += at_each_pass;
  }
}

}  // namespace kassay::emulator
