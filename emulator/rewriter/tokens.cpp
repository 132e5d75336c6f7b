#include "emulator/rewriter/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <iomanip>
#include <sstream>
#include <stdexcept>

namespace kassay::emulator {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool in_word(char c) {
  const auto code = static_cast<unsigned char>(c);
  return std::isalnum(code) != 0 || c == '_' || c == '$' || code >= 0x80;
}

/// After preprocessing there are no comments, and `#` starts only line markers and pragmas.
std::size_t space_length(std::string_view text) {
  std::size_t i = text.find_first_not_of(" \t\r\n\f");
  while (i < text.size() && text[i] == '#') {
    i = text.find_first_not_of(" \t\r\n\f", text.find('\n', i));
  }
  return std::min(i, text.size());
}

std::size_t quoted_length(std::string_view text) {
  std::size_t i = 1;
  while (i < text.size() && text[i] != text[0]) i += text[i] == '\\' ? 2 : 1;
  return i + 1;
}

std::size_t raw_string_length(std::string_view text) {
  const std::string end = ')' + std::string(text.substr(1, text.find('(') - 1)) + '"';
  return std::min(text.find(end), text.size()) + end.size();
}

std::size_t token_length(std::string_view text) {
  if (text.empty()) return 0;
  if (text[0] == '"' || text[0] == '\'') return quoted_length(text);
  if (!in_word(text[0])) return text.starts_with("::") || text.starts_with("->") ? 2 : 1;
  std::size_t i = 1;
  while (i < text.size() && (in_word(text[i]) || (is_digit(text[0]) && text[i] == '\''))) ++i;
  const bool raw = text[i - 1] == 'R' && i <= 3 && text.substr(i).starts_with('"');
  return raw ? i + raw_string_length(text.substr(i)) : i;
}

}  // namespace

std::string SourceFile::path_literal() const {
  std::ostringstream literal;
  literal << std::quoted(std::filesystem::absolute(name).lexically_normal().string());
  return literal.str();
}

bool Token::is_word() const { return !text.empty() && in_word(text[0]) && !is_digit(text[0]); }

bool is_any(const Token& token, std::initializer_list<std::string_view> texts) {
  return std::ranges::find(texts, token.text) != texts.end();
}

std::string concat(std::initializer_list<std::string_view> parts) {
  std::string text;
  for (const std::string_view part : parts) text += part;
  return text;
}

/// A marker is such as `# 12 "k.h" 1 3`, where flag 1 enters a file and 3 makes it the system's.
void Tokens::follow_markers(std::string_view space, const SourceFile*& file, int& line) {
  for (std::size_t end = 0; (end = space.find('\n')) != space.npos; space.remove_prefix(end + 1)) {
    const std::string_view text = space.substr(0, end);
    ++line;
    if (text.size() < 3 || !text.starts_with("# ") || !is_digit(text[2])) continue;
    std::from_chars(text.data() + 2, text.data() + text.size(), line);
    const std::size_t open = text.find('"'), close = text.rfind('"');
    const auto [entry, is_new] = files_.try_emplace(text.substr(open, close + 1 - open));
    if (is_new) {
      std::istringstream(std::string(entry->first)) >> std::quoted(entry->second.name);
      entry->second.is_system = text.find('3', close) != text.npos;
    }
    file = &entry->second;
  }
}

Tokens::Tokens(std::string_view source) : source_(source) {
  const auto take = [&](std::size_t length) {
    const std::string_view part = source.substr(0, length);
    source.remove_prefix(part.size());
    return part;
  };
  const SourceFile* file = &files_[""];
  int line = 1;
  while (!source.empty()) {
    const std::string_view space = take(space_length(source));
    follow_markers(space, file, line);
    const std::string_view text = take(token_length(source));
    tokens_.push_back({space, text, std::string(text), file, line});
    line += std::ranges::count(text, '\n');
  }
}

Token& Tokens::operator[](std::size_t i) {
  if (i >= size()) throw std::runtime_error("the construct is incomplete");
  return tokens_[i];
}

bool Tokens::is_triple(std::size_t i, char character) const {
  return source_.substr(offset_of(i)).starts_with(std::string(3, character));
}

std::size_t Tokens::partner(std::size_t i) {
  constexpr std::string_view brackets = "([{<)]}>";
  const std::size_t kind = brackets.find((*this)[i].text);
  const bool forward = kind < 4;
  const std::string_view nested = brackets.substr(forward ? 0 : 4, kind % 4 == 3 ? 4 : 3);
  while (true) {
    i = forward ? i + 1 : i - 1;
    const std::string_view text = (*this)[i].text;
    if (text.size() != 1) continue;
    if (text[0] == brackets[(kind + 4) % 8]) return i;
    if (nested.find(text) != std::string_view::npos) i = partner(i);
  }
}

std::size_t Tokens::skip(std::size_t i) {
  const std::string_view text = (*this)[i].text;
  return (text == "(" || text == "[" || text == "{" ? partner(i) : i) + 1;
}

std::string Tokens::cut(std::size_t first, std::size_t last) {
  std::string line;
  for (std::size_t i = first; i <= last; ++i) {
    if (!tokens_[i].space.empty()) line += ' ';
    line += tokens_[i].output;
    tokens_[i].output.clear();
  }
  return line;
}

std::size_t Tokens::declaration_start(std::size_t i) {
  while (i > 0 && !is_any(tokens_[i - 1], {";", "{", "}", ":"})) {
    i = tokens_[i - 1].text == ")" ? partner(i - 1) : i - 1;
  }
  return i;
}

bool Tokens::is_declared(std::size_t i, std::initializer_list<std::string_view> words) {
  for (i = declaration_start(i); !is_any((*this)[i], {";", "=", "{"}); i = skip(i)) {
    if (is_any(tokens_[i], words)) return true;
  }
  return false;
}

std::string Tokens::location(std::size_t i) const {
  return tokens_[i].file->name + ':' + std::to_string(tokens_[i].line);
}

std::string Tokens::output() const {
  std::string text;
  for (const Token& token : tokens_) text.append(token.space).append(token.output);
  return text;
}

}  // namespace kassay::emulator
