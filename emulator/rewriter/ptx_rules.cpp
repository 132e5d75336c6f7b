#include "emulator/rewriter/ptx_rules.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <set>

#include "emulator/rewriter/ptx_table.hpp"

namespace kassay::emulator::ptx {
namespace {

bool is_type(std::string_view modifier) {
  static const std::set<std::string_view> types = {
      "pred",   "b8",   "b16", "b32", "b64",  "s4",     "s8",    "s16",   "s32",   "s64",
      "u4",     "u8",   "u16", "u32", "u64",  "s16x2",  "u16x2", "f16",   "f16x2", "bf16",
      "bf16x2", "tf32", "f32", "f64", "e4m3", "e4m3x2", "e5m2",  "e5m2x2"};
  return types.contains(modifier);
}

struct Instruction {
  std::string opcode;
  Words types, modifiers;
  bool has_cache_policy = false;  ///< As its last operand.
};

Instruction parse_name(const std::string& name) {
  Instruction instruction;
  for (std::string& part : split(name, '.')) {
    instruction.has_cache_policy |= part == "L2::cache_hint";
    if (part.starts_with("L1") || part.starts_with("L2")) continue;
    // One window serves the block's and the cluster's shared memory.
    for (const std::string_view scope : {"::cta", "::cluster"}) {
      if (part.ends_with(scope)) part.resize(part.size() - scope.size());
    }
    if (instruction.opcode.empty()) {
      instruction.opcode = part;
    } else {
      (is_type(part) ? instruction.types : instruction.modifiers).push_back(part);
    }
  }
  return instruction;
}

/// A word of a pattern.
struct Choice {
  Words options;
  bool is_optional, is_passed;
};

struct Form {
  std::vector<Choice> choices;
  std::string code;
  std::size_t operands = 0;
};

std::multimap<std::string, Form> read_rules() {
  std::multimap<std::string, Form> forms;
  for (const auto& [pattern, code] : instructions()) {
    Form form{{}, code, code.starts_with('=') ? 1U : 0U};
    const Words words = split(pattern, ' ');
    for (auto word = words.begin() + 1; word != words.end(); ++word) {
      const char prefix = word->front();
      form.choices.push_back({split(word->substr(std::isalpha(prefix) != 0 ? 0 : 1), '|'),
                              prefix == '?' || prefix == '~', prefix != '=' && prefix != '~'});
    }
    for (std::size_t i = form.operands; i < 10; ++i) {
      if (code.find('$' + std::to_string(i)) != std::string::npos) form.operands = i + 1;
    }
    forms.emplace(words[0], form);
  }
  return forms;
}

std::string enumerator(const std::string& modifier) {
  static const std::set<std::string_view> keywords = {"and", "or", "xor", "const", "volatile"};
  return "Dot::" + modifier + (keywords.contains(modifier) ? "_" : "");
}

/// The template arguments, if the form uses up all of the types and modifiers.
std::optional<std::string> match(const Form& form, Instruction left) {
  std::string arguments;
  for (const Choice& choice : form.choices) {
    const bool wants_type = is_type(choice.options[0]);
    Words& given = wants_type ? left.types : left.modifiers;
    const auto found = std::ranges::find_first_of(given, choice.options);
    if (found == given.end() && choice.is_optional) continue;
    if (found == given.end() || (wants_type && found != given.begin())) return std::nullopt;
    if (choice.is_passed) {
      arguments.append(arguments.empty() ? "" : ", ")
          .append(qualifier)
          .append(wants_type ? *found : enumerator(*found));
    }
    given.erase(found);
  }
  return left.types.empty() && left.modifiers.empty() ? std::optional(arguments) : std::nullopt;
}

std::string join(const Words& parts) {
  std::string list;
  for (const std::string& part : parts) list.append(list.empty() ? "" : ", ").append(part);
  return list;
}

std::string expand(std::string_view code, const std::string& arguments, const Words& types,
                   const std::vector<Operand>& operands) {
  std::string text;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i] == '#') {
      text += qualifier;
    } else if (code[i] == '@') {
      const std::size_t end = code.find('(', i);
      text.append(qualifier)
          .append(code.substr(i + 1, end - i - 1))
          .append("<")
          .append(arguments)
          .append(">");
      i = end - 1;
    } else if (code[i] == '$') {
      const char which = code[++i];
      text += which == '#'   ? std::to_string(operands[0].parts.size())
              : which >= 'A' ? types[which - 'A']
                             : join(operands[which - '0'].parts);
    } else {
      text += code[i];
    }
  }
  return text;
}

/// All of the result is computed before any register changes.
std::string assign(const Words& targets, const std::string& value) {
  if (targets.size() == 1) return (targets[0].empty() ? "" : targets[0] + " = ") + value + ';';
  std::string text = "const auto kassay_result = " + value + ';';
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (!targets[i].empty())
      text.append(" ")
          .append(targets[i])
          .append(" = kassay_result.at[")
          .append(std::to_string(i))
          .append("];");
  }
  return text;
}

const std::multimap<std::string, Form> forms = read_rules();

[[noreturn]] void refuse(const std::string& name) {
  throw Unsupported("the PTX instruction " + name);
}

}  // namespace

void require_opcode(const std::string& name) {
  if (!forms.contains(name.substr(0, name.find('.')))) refuse(name);
}

std::string translate(const std::string& name, std::vector<Operand> operands) {
  const Instruction instruction = parse_name(name);
  if (instruction.has_cache_policy && !operands.empty()) operands.pop_back();
  for (auto [entry, end] = forms.equal_range(instruction.opcode); entry != end; ++entry) {
    const Form& form = entry->second;
    const bool assigns = form.code.starts_with('=');
    if (form.operands != operands.size() || (assigns && !operands[0].is_writable)) continue;
    if (const auto arguments = match(form, instruction)) {
      const std::string value =
          expand(form.code.substr(assigns), *arguments, instruction.types, operands);
      return assigns ? assign(operands[0].parts, value) : value + ';';
    }
  }
  refuse(name);
}

}  // namespace kassay::emulator::ptx
