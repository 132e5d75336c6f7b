#include "emulator/rewriter/ptx.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstdint>
#include <map>
#include <set>

#include "emulator/rewriter/ptx_rules.hpp"
#include "emulator/rewriter/ptx_syntax.hpp"
#include "emulator/rewriter/ptx_table.hpp"

namespace kassay::emulator {
namespace ptx {
namespace {

/// Ends the name of a predicate's variable.
constexpr const char* predicate_mark = "_is_predicate";

bool is_string(const Token& token) { return token.text.ends_with('"'); }

/// Joins the string literals from `i` on, and moves past them.
std::string read_strings(Tokens& tokens, std::size_t& i) {
  std::string text;
  for (; is_string(tokens[i]); ++i) {
    const std::string_view literal = tokens[i].text;
    if (literal[0] == 'R') {
      const std::size_t open = literal.find('(');
      text += literal.substr(open + 1, literal.rfind(')') - open - 1);
      continue;
    }
    for (std::size_t k = 1; k + 1 < literal.size(); ++k) {
      const bool is_escaped = literal[k] == '\\';
      k += is_escaped;
      text += !is_escaped || literal[k] == '"' ? literal[k] : literal[k] == 'n' ? '\n' : ' ';
    }
  }
  return text;
}

/// Such as `"+r"(x)`.
struct Binding {
  std::string constraint, expression;
};

std::vector<Binding> cut_bindings(Tokens& tokens, std::size_t i, std::size_t close) {
  std::vector<Binding> bindings;
  while (i < close) {
    const std::string constraint = read_strings(tokens, i);
    if (tokens[i].text == "(") bindings.push_back({constraint, tokens.cut(i, tokens.partner(i))});
    i = tokens.skip(i);
  }
  return bindings;
}

/// One that the host's compiler would reject, even in an empty statement.
bool has_device_constraint(Tokens& tokens, std::size_t i, std::size_t close) {
  for (; i < close; i = tokens.skip(i)) {
    if (is_string(tokens[i]) &&
        (tokens[i].text.ends_with("f\"") || tokens[i].text.ends_with("h\"")))
      return true;
  }
  return false;
}

std::string identifier(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return "kassay_ptx_" + name + '_';
}

std::string refusal(const Unsupported& what) {
  std::string text = what.what();
  std::erase_if(text, [](char c) { return c == '"' || c == '\\'; });
  return "::kassay::emulator::refuse(\"" + text + "\");";
}

std::string as_register(const std::string& value) { return qualifier + "Register(" + value + ')'; }

std::string declare(const std::string& variable, const std::string& value) {
  return "[[maybe_unused]] " + qualifier + "Register " + variable + " = " + value + "; ";
}

/// The bits of a real literal at the instruction's width, or nothing if it is no such literal.
std::string real_literal(const Words& words, bool is_wide) {
  const bool is_negated = words.size() == 2 && words[0] == "-";
  const std::string& word = words.back();
  if (words.size() != 1U + is_negated || word.size() < 2 || std::isdigit(word[0]) == 0) return "";
  const int kind = std::tolower(word[1]);
  if (kind == 'x' || (kind != 'f' && kind != 'd' && word.find_first_of(".eE") == std::string::npos))
    return "";
  const std::uint64_t bits =
      kind == 'f' || kind == 'd' ? std::stoull(word.substr(2), nullptr, 16) : 0;
  if (kind == (is_wide ? 'd' : 'f') && !is_negated) return std::to_string(bits) + "ULL";
  const double magnitude = kind == 'f'   ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                           : kind == 'd' ? std::bit_cast<double>(bits)
                                         : std::stod(word);
  const double value = is_negated ? -magnitude : magnitude;
  return std::to_string(is_wide ? std::bit_cast<std::uint64_t>(value)
                                : std::bit_cast<std::uint32_t>(static_cast<float>(value))) +
         "ULL";
}

/// One asm statement. Each operand and each register becomes a variable. They are all declared
/// first, since a goto may not pass a declaration.
class Translation {
 public:
  Translation(Tokens& tokens, std::size_t keyword) : tokens_(tokens), keyword_(keyword) {}

  /// Lacks its last semicolon, which follows the asm.
  std::string run(const std::string& text, const std::vector<Binding>& bindings) {
    for (std::size_t i = 0; i < bindings.size(); ++i) bind(bindings[i], std::to_string(i));
    const std::vector<Statement> statements = parse(text);
    for (const Statement& statement : statements) {
      if (statement.kind == Statement::Kind::label && !labels_.insert(statement.name).second) {
        throw Unsupported("two PTX labels of the same name in one asm statement");
      }
    }
    for (const Statement& statement : statements) add(statement);

    // Registers whose scope is still open are there for later asm statements.
    const bool may_declare = is_any(tokens_[keyword_ - 1], {";", "{", "}"});
    std::string lasting;
    for (const auto& scope : scopes_) {
      for (const auto& entry : scope)
        (may_declare ? lasting : start_) += declare(entry.second, qualifier + "unset()");
    }
    return lasting + "do { " + start_ + body_ + end_ + "} while (false)";
  }

 private:
  void bind(const Binding& binding, const std::string& number) {
    const auto& [constraint, expression] = binding;
    if (constraint.empty() || constraint.find_first_of("qC") != std::string::npos) {
      throw Unsupported("the asm constraint " + constraint);
    }
    const std::string variable = identifier(number);
    if (std::isdigit(constraint[0]) != 0) {
      body_ += identifier(constraint) + " = " + expression + "; ";
      operands_['%' + number] = identifier(constraint);
      return;
    }
    operands_['%' + number] = variable;
    if (constraint[0] != '=' && constraint[0] != '+') {
      start_ += declare(variable, expression);
      return;
    }
    const std::string target = variable + "target";
    start_ += "auto& " + target + " = " + expression + "; ";
    start_ += declare(variable, constraint[0] == '+' ? target : qualifier + "unset()");
    end_ += qualifier + "assign(" + target + ", " + variable + "); ";
  }

  void add(const Statement& statement) {
    switch (statement.kind) {
      case Statement::Kind::open:
        scopes_.emplace_back();
        break;
      case Statement::Kind::close:
        if (scopes_.size() == 1) break;  // An earlier asm statement opened it.
        for (const auto& entry : scopes_.back())
          start_ += declare(entry.second, qualifier + "unset()");
        scopes_.pop_back();
        break;
      case Statement::Kind::label:
        body_ += label(statement.name) + ": __attribute__((unused)); ";
        break;
      case Statement::Kind::registers:
        for (const std::string& name : statement.registers) {
          scopes_.back()[name] = identifier(name) + std::to_string(keyword_) + '_' +
                                 std::to_string(registers_++) +
                                 (statement.declares_predicates ? predicate_mark : "");
        }
        break;
      case Statement::Kind::instruction:
        add_instruction(statement);
        break;
    }
  }

  void add_instruction(const Statement& statement) {
    if (!statement.guard.empty()) body_ += "if (" + value(statement.guard) + ".bits % 2 != 0) ";
    try {
      body_ += "{ " + instruction(statement) + " } ";
    } catch (const Unsupported& what) {
      body_ += refusal(what) + ' ';
    }
  }

  std::string label(const std::string& name) const {
    return identifier(name) + std::to_string(keyword_);
  }

  std::string instruction(const Statement& statement) {
    const std::string& name = statement.name;
    if (name == "bra" || name == "bra.uni") {
      const auto& targets = statement.operands;
      if (targets.size() == 1 && targets[0].size() == 1 && labels_.contains(targets[0][0]))
        return "goto " + label(targets[0][0]) + ';';
      throw Unsupported("a PTX branch out of its asm statement");
    }
    require_opcode(name);
    std::vector<Operand> operands;
    operands.reserve(statement.operands.size());
    for (const Words& words : statement.operands)
      operands.push_back(operand(words, name, operands.empty()));
    // In place of the size of its source, a copy may have a predicate that makes that zero.
    if (name.starts_with("cp.async.c") && operands.size() > 3) {
      std::string& size = operands[3].parts[0];
      if (size.find(predicate_mark) != std::string::npos)
        size = as_register(size + ".bits % 2 != 0 ? 0 : " + operands[2].parts[0] + ".bits");
    }
    return translate(name, operands);
  }

  /// Only the first may be a pair such as `d|p`.
  Operand operand(Words words, const std::string& name, bool is_first) {
    const bool is_address = words.size() > 2 && words[0] == "[",
               is_vector = words.size() > 2 && words[0] == "{";
    if (is_address || is_vector) words = {words.begin() + 1, words.end() - 1};
    Operand result{{}, !is_address};
    for (const Words& part : split(words, is_first && !is_vector ? "|" : ",")) {
      if (part.empty()) throw Unsupported("this PTX, which has an empty operand");
      const std::string real = real_literal(part, name.ends_with(is_vector ? "f64" : "64"));
      result.parts.push_back(part[0] == "_" ? "" : real.empty() ? value(part) : as_register(real));
      result.is_writable &= !result.parts.back().ends_with(')');
    }
    return result;
  }

  /// A register, or an expression of integers and registers.
  std::string value(const Words& words) {
    if (words.size() == 1 && is_name(words[0])) return lookup(words[0]);
    std::string text;
    for (const std::string& word : words) {
      if (word == "," || word == "{") throw Unsupported("a PTX address of several parts");
      text += (is_name(word) ? lookup(word) + ".bits" : word) + ' ';
    }
    return as_register(text);
  }

  std::string lookup(const std::string& name) {
    if (operands_.contains(name)) return operands_[name];
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (scope->contains(name)) return scope->at(name);
    }
    if (const std::string special = special_register(name); !special.empty())
      return as_register(special);
    return declared_earlier(name);
  }

  /// Searches the asm statements before this one, in the blocks that hold it.
  std::string declared_earlier(const std::string& name) {
    constexpr std::size_t reach = 20000;
    const std::string declaration = "Register " + identifier(name);
    for (std::size_t i = keyword_; i-- > 0 && keyword_ - i < reach;) {
      if (tokens_[i].text == "}") i = tokens_.partner(i);
      const std::string& output = tokens_[i].output;
      const std::size_t found = output.find(declaration + std::to_string(i) + '_');
      if (found >= output.find("do { ")) continue;
      const std::size_t start = output.find(' ', found) + 1;
      return output.substr(start, output.find(' ', start) - start);
    }
    throw Unsupported("the name " + name + " in PTX");
  }

  Tokens& tokens_;
  std::size_t keyword_;
  std::map<std::string, std::string> operands_;
  std::vector<std::map<std::string, std::string>> scopes_{1};
  std::set<std::string> labels_;
  int registers_ = 0;
  std::string start_, body_, end_;
};

std::string translate_or_refuse(Tokens& tokens, std::size_t keyword, const std::string& text,
                                const std::vector<Binding>& bindings) {
  try {
    return Translation(tokens, keyword).run(text, bindings);
  } catch (const Unsupported& what) {
    std::string uses;
    for (const Binding& binding : bindings) uses += "static_cast<void>" + binding.expression + "; ";
    return "do { " + uses + refusal(what) + " } while (false)";
  }
}

}  // namespace
}  // namespace ptx

void rewrite_asm(Tokens& tokens, std::size_t keyword) {
  std::size_t open = keyword + 1;
  while (tokens[open].is_word()) ++open;
  if (tokens[open].text != "(") return;
  std::size_t i = open + 1;
  const std::string text = ptx::read_strings(tokens, i);
  const std::size_t close = tokens.partner(open);
  if (!ptx::is_ptx(text) && !(text.empty() && ptx::has_device_constraint(tokens, i, close))) return;
  const auto bindings = ptx::cut_bindings(tokens, i, close);
  // A raw string may span lines.
  const std::string removed = tokens.cut(keyword, close);
  tokens[keyword].output = ptx::translate_or_refuse(tokens, keyword, text, bindings);
  tokens[close].output.assign(std::ranges::count(removed, '\n'), '\n');
}

}  // namespace kassay::emulator
