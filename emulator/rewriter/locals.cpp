#include "emulator/rewriter/locals.hpp"

#include <optional>
#include <string>

namespace kassay::emulator {
namespace {

/// Words that show a statement to be something other than the declaration of a plain local.
bool rules_out_local(const Token& token) {
  return is_any(token, {"return", "goto",   "else",         "do",         "case",
                        "delete", "new",    "throw",        "using",      "typedef",
                        "static", "extern", "thread_local", "constexpr",  "struct",
                        "class",  "union",  "enum",         "sizeof",     "not",
                        "and",    "or",     "__shared__",   "__device__", "__constant__"});
}

/// The token after the template arguments that start at `i`, unless that `<` is a comparison.
std::optional<std::size_t> skip_arguments(Tokens& tokens, std::size_t i) {
  for (int depth = 0; !is_any(tokens[i], {";", "{", "}", ")", "]"}); i = tokens.skip(i)) {
    depth += (tokens[i].text == "<") - (tokens[i].text == ">");
    if (depth == 0) return i + 1;
  }
  return std::nullopt;
}

/// The first name that the statement at `i` declares: a word that follows a type.
std::optional<std::size_t> first_name(Tokens& tokens, std::size_t i) {
  if (!tokens[i].is_word() && tokens[i].text != "::") return std::nullopt;
  const std::size_t start = i;
  while (!is_any(tokens[i], {";", ",", "[", "="})) {
    if (rules_out_local(tokens[i])) return std::nullopt;
    if (is_any(tokens[i], {"alignas", "__attribute__", "decltype"})) {
      i = tokens.skip(i + 1);
    } else if (tokens[i].text == "<") {
      const auto next = skip_arguments(tokens, i);
      if (!next) return std::nullopt;
      i = *next;
    } else if (tokens[i].is_word() || is_any(tokens[i], {"::", "*"})) {
      ++i;
    } else {
      return std::nullopt;
    }
  }
  const bool follows_type = i > start + 1 && tokens[i - 1].is_word() && tokens[i - 2].text != "::";
  return follows_type ? std::optional(i - 1) : std::nullopt;
}

void mark_declaration(Tokens& tokens, std::size_t name) {
  std::string calls;
  std::size_t i = name;
  while (tokens[name].is_word()) {
    for (i = name + 1; tokens[i].text == "[";) i = tokens.skip(i);
    if (is_any(tokens[i], {",", ";"})) {
      calls += " ::kassay::emulator::leave_unset(" + std::string(tokens[name].text) + ");";
    }
    // After a `<`, a comma may part template arguments and not variables.
    while (!is_any(tokens[i], {",", ";", "<"})) i = tokens.skip(i);
    if (tokens[i].text != ",") break;
    for (name = i + 1; tokens[name].text == "*";) ++name;
  }
  while (tokens[i].text != ";") i = tokens.skip(i);
  tokens[i].output += calls;
}

}  // namespace

bool opens_statements(Tokens& tokens, std::size_t open) {
  for (std::size_t i = open - 1; i > 0 && !is_any(tokens[i], {";", "{", "}"}); --i) {
    if (tokens[i].text == ")") i = tokens.partner(i);
    if (is_any(tokens[i], {"__global__", "__device__"})) break;  // `class` may be in its template.
    if (is_any(tokens[i], {"struct", "class", "union"})) return false;
  }
  std::size_t last = tokens.partner(open) - 1;
  while (tokens[last].text == "}") --last;
  return tokens[last].text == ";";
}

void mark_unset_locals(Tokens& tokens, std::size_t open) {
  if (!opens_statements(tokens, open)) return;
  const std::size_t close = tokens.partner(open);
  for (std::size_t i = open + 1; i < close; i = tokens.skip(i)) {
    if (tokens[i].text == "{") mark_unset_locals(tokens, i);
    if (!is_any(tokens[i - 1], {";", "{", "}"})) continue;
    if (const auto name = first_name(tokens, i)) mark_declaration(tokens, *name);
  }
}

}  // namespace kassay::emulator
