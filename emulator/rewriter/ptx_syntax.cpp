#include "emulator/rewriter/ptx_syntax.hpp"

#include <algorithm>
#include <cctype>

namespace kassay::emulator::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
         std::string_view("_$%.").find(c) != std::string_view::npos;
}

std::size_t word_length(std::string_view text) {
  if (text.starts_with("<<") || text.starts_with(">>")) return 2;
  const bool is_decimal =
      is_digit(text[0]) && (text.size() < 2 || !std::isalpha(text[1]) || text[0] != '0');
  std::size_t i = 0;
  while (i < text.size()) {
    const bool signs_exponent = is_decimal && i > 0 && (text[i] == '-' || text[i] == '+') &&
                                std::tolower(text[i - 1]) == 'e';
    if (i > 0 && (text.substr(i).starts_with("::") || text.substr(i - 1).starts_with("%="))) {
      i += text[i] == ':' ? 2 : 1;
    } else if (in_word(text[i]) || signs_exponent) {
      ++i;
    } else {
      break;
    }
  }
  return std::max<std::size_t>(i, 1);
}

Words words_of(std::string_view text) {
  Words words;
  while (!text.empty()) {
    const auto through = [&](std::string_view end) {
      return std::min(text.find(end), text.size()) + end.size();
    };
    std::size_t length = 1;
    if (text.starts_with("//")) {
      length = through("\n");
    } else if (text.starts_with("/*")) {
      length = through("*/");
    } else if (std::isspace(static_cast<unsigned char>(text[0])) == 0) {
      length = word_length(text);
      words.emplace_back(
          text.substr(text.starts_with("%%") ? 1 : 0, length - text.starts_with("%%")));
    }
    text.remove_prefix(std::min(length, text.size()));
  }
  return words;
}

/// `.reg .b32 a, b<2>` declares a, b0 and b1.
Words declared_registers(const Words& words) {
  Words names;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!is_name(words[i])) continue;
    if (i + 2 < words.size() && words[i + 1] == "<" && is_digit(words[i + 2][0])) {
      for (int n = 0; n < std::stoi(words[i + 2]); ++n)
        names.push_back(words[i] + std::to_string(n));
    } else {
      names.push_back(words[i]);
    }
  }
  return names;
}

Statement parse_statement(Words words) {
  if (words[0].starts_with(".reg")) {
    return {.kind = Statement::Kind::registers,
            .registers = declared_registers(words),
            .declares_predicates =
                words[0].ends_with(".pred") || std::ranges::count(words, ".pred") != 0};
  }
  Statement statement{Statement::Kind::instruction};
  auto word = words.begin();
  if (*word == "@" && words.size() > 2) {
    word += word[1] == "!" ? 3 : 2;
    statement.guard.assign(words.begin() + 1, word);
  }
  if (word == words.end()) throw Unsupported("this PTX, which has a predicate and no instruction");
  statement.name = *word++;
  // Blanks may precede a modifier.
  while (word != words.end() && word->starts_with('.')) statement.name += *word++;
  if (word != words.end()) statement.operands = split(Words(word, words.end()), ",");
  return statement;
}

}  // namespace

bool is_name(std::string_view word) {
  return in_word(word[0]) && !is_digit(word[0]) && word[0] != '.';
}

bool is_ptx(std::string_view text) {
  const Words words = words_of(text);
  if (std::ranges::count(words, ";") == 0) {
    return !words.empty() && std::ranges::all_of(words, [](const std::string& word) {
      return word == "{" || word == "}";
    });
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (i > 0 && std::string_view(";{}:").find(words[i - 1]) == std::string_view::npos) continue;
    if (word == "@" || word.starts_with(".reg") || word == ".pragma") return true;
    if (word == "exit" || word == "trap" || word == "brkpt" || word == "bra") return true;
    if (is_name(word) && word.find('.') != std::string::npos) return true;
  }
  return false;
}

std::vector<Statement> parse(std::string_view text) {
  const Words words = words_of(text);
  std::vector<Statement> statements;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "{" || *word == "}") {
      statements.push_back({*word == "{" ? Statement::Kind::open : Statement::Kind::close});
    } else if (word + 1 != words.end() && word[1] == ":") {
      statements.push_back({Statement::Kind::label, *word++});
    } else if (*word != ";") {
      const auto end = std::find(word, words.end(), ";");
      if (end == words.end())
        throw Unsupported("a PTX instruction that is spread over several asm statements");
      if (*word != ".pragma") statements.push_back(parse_statement({word, end}));
      word = end;
    }
  }
  return statements;
}

std::vector<Words> split(const Words& words, std::string_view separator) {
  std::vector<Words> parts(1);
  int depth = 0;
  for (const std::string& word : words) {
    depth +=
        (word == "{" || word == "[" || word == "(") - (word == "}" || word == "]" || word == ")");
    if (depth == 0 && word == separator) {
      parts.emplace_back();
    } else {
      parts.back().push_back(word);
    }
  }
  return parts;
}

Words split(std::string_view text, char separator) {
  Words parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

}  // namespace kassay::emulator::ptx
