#include "emulator/rewriter/restrict.hpp"

#include <set>
#include <string_view>

namespace kassay::emulator {
namespace {

bool is_restrict(const Token& token) { return is_any(token, {"__restrict__", "__restrict"}); }

bool starts_operand(const Token& before) {
  return is_any(before, {"=", "(", "[", "{", "+", "-", "*", "/", "<", "?", ":", "return"});
}

/// Whether `name` is being declared, and so hides any pointer of that name from here on.
bool is_declared_at(Tokens& tokens, std::size_t name) {
  const Token& before = tokens[name - 1];
  if (before.is_word()) return !is_any(before, {"return", "else", "do"});
  const bool follows_type = tokens[name - 2].is_word() || tokens[name - 2].text == ">";
  return is_any(before, {"*", "&"}) && follows_type &&
         is_any(tokens[name + 1], {"=", ",", ";", ")"});
}

/// The pointer that `= p;`, `= p + ...` or `= &p[...]` starts from, for the `=` at `i`.
std::string_view origin_of(Tokens& tokens, std::size_t i) {
  if (tokens[i].text != "=") return {};
  if (tokens[i + 1].text == "&" && tokens[i + 3].text == "[") return tokens[i + 2].text;
  return is_any(tokens[i + 2], {"+", ";"}) ? tokens[i + 1].text : std::string_view();
}

void wrap(Tokens& tokens, std::size_t first, std::size_t last) {
  tokens[first].output.insert(0, " ::kassay::emulator::read_restricted(");
  tokens[last].output += ')';
}

bool is_assigned_at(Tokens& tokens, std::size_t name) {
  return tokens[name + 1].text == "=" && tokens[name + 2].text != "=" &&
         tokens[name - 1].text != "*";
}

/// Whether anything before `close` may point the pointer that is declared at `name` elsewhere.
bool may_be_redirected(Tokens& tokens, std::size_t name, std::size_t close) {
  bool in_swap = false;
  for (std::size_t i = name + 1; i < close; ++i) {
    in_swap =
        tokens[i].text != ";" && (in_swap || tokens[i].text.find("swap") != std::string_view::npos);
    if (tokens[i].text != tokens[name].text || tokens[i + 1].text == "[") continue;
    const bool is_assigned = is_assigned_at(tokens, i) && !is_declared_at(tokens, i) &&
                             origin_of(tokens, i + 1) != tokens[name].text;
    if (is_assigned || in_swap || tokens[i - 1].text == "&") return true;
  }
  return false;
}

/// Whether the parameter that has this __restrict__ points to const.
bool points_to_const(Tokens& tokens, std::size_t i) {
  while (!is_any(tokens[i], {"*", "(", ","})) --i;
  while (!is_any(tokens[i], {"const", "(", ","})) --i;
  return tokens[i].text == "const";
}

void wrap_if_read(Tokens& tokens, std::size_t pointer) {
  const Token &before = tokens[pointer - 1], &after = tokens[pointer + 1];
  if (after.text == "[") {
    const std::size_t outside = before.text == "(" ? pointer - 2 : pointer - 1;
    if (tokens[outside].text != "&") wrap(tokens, pointer, tokens.partner(pointer + 1));
  } else if (before.text == "*" && starts_operand(tokens[pointer - 2]) &&
             is_any(after, {";", ")", ",", "*", "/"})) {
    wrap(tokens, pointer - 1, pointer);
  }
}

}  // namespace

void mark_restricted_reads(Tokens& tokens, std::size_t first, std::size_t open) {
  const std::size_t close = tokens.partner(open);
  std::set<std::string_view> pointers;
  const auto follow = [&](std::size_t name) {
    if (tokens[name].is_word() && !may_be_redirected(tokens, name, close)) {
      pointers.insert(tokens[name].text);
    }
  };
  for (std::size_t i = first; i < open; ++i) {
    if (is_restrict(tokens[i]) && points_to_const(tokens, i)) {
      follow(tokens[i + 1].text == "const" ? i + 2 : i + 1);
    }
  }
  for (std::size_t i = open + 1; i < close && !pointers.empty(); ++i) {
    // In these an element is not read, and decltype would give another type.
    if (is_any(tokens[i], {"decltype", "__typeof__", "typeof"})) i = tokens.skip(i + 1) - 1;
    if (!tokens[i].is_word() || is_any(tokens[i - 1], {".", "->", "::"})) continue;
    if (is_declared_at(tokens, i)) {
      const bool is_derived = pointers.contains(origin_of(tokens, i + 1));
      pointers.erase(tokens[i].text);
      if (is_derived) follow(i);
    } else if (pointers.contains(tokens[i].text)) {
      wrap_if_read(tokens, i);
    }
  }
}

}  // namespace kassay::emulator
