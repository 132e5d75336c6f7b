#include "emulator/rewriter/leniency.hpp"

namespace kassay::emulator {

void drop_repeated_arguments(Tokens& tokens, std::size_t keyword) {
  // An explicit specialisation has no parameters, and needs its arguments.
  if (keyword == 0 || tokens[keyword - 1].text != ">" || tokens[keyword + 1].text != "<" ||
      tokens[keyword + 2].text == ">")
    return;
  std::size_t open = keyword;
  for (; tokens[open].text != "("; ++open) {
    if (is_any(tokens[open], {";", "{", "=", "struct", "friend"})) return;
  }
  std::size_t first = open - 2;
  while (tokens[first].is_word() || tokens[first].text == ",") --first;
  const bool is_member = tokens[first - 2].text == "::" && tokens[first - 3].text == ">";
  if (is_member && tokens[first].text == "<" && tokens[open - 1].text == ">")
    tokens.cut(first, open - 1);
}

}  // namespace kassay::emulator
