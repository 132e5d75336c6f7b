#include "emulator/rewriter/variables.hpp"

#include <cctype>
#include <stdexcept>
#include <string>
#include <vector>

namespace kassay::emulator {
namespace {

struct Variable {
  std::size_t name;
  std::size_t after_declarator, after_initialiser;
};

struct Declaration {
  std::size_t first = 0, semicolon = 0;
  std::vector<Variable> variables = {};  ///< None, if it declares something else.
  bool is_extern = false;
};

/// The name in `(*name)` or `(*name[2])`, which starts at `open`, or 0 if those are parameters.
std::size_t pointer_name(Tokens& tokens, std::size_t open) {
  if (tokens[open + 1].text != "*") return 0;
  std::size_t name = open + 2;
  while (is_any(tokens[name], {"*", "const", "volatile"})) ++name;
  return is_any(tokens[name + 1], {")", "["}) ? name : 0;
}

/// After a `(`, this shows an initialiser and not a function's parameters.
bool starts_value(const Token& token) {
  return is_any(token, {"-", "true", "false", "nullptr"}) || std::isdigit(token.text[0]) != 0;
}

std::size_t initialiser_end(Tokens& tokens, std::size_t i) {
  while (!is_any(tokens[i], {",", ";"})) {
    const bool has_arguments =
        tokens[i].text == "<" && tokens[i - 1].is_word() && !is_any(tokens[i + 1], {"<", "="});
    i = has_arguments ? tokens.partner(i) + 1 : tokens.skip(i);
  }
  return i;
}

Declaration parse_variables(Tokens& tokens, std::size_t keyword) {
  Declaration declaration{tokens.declaration_start(keyword)};
  const auto note_extern = [&](std::size_t i) {
    declaration.is_extern |= tokens[i].text == "extern";
  };
  for (std::size_t i = declaration.first; i < keyword; i = tokens.skip(i)) {
    const bool is_lambda = tokens[i].text == "[" && tokens[i + 1].text != "[";
    if (is_lambda || is_any(tokens[i], {"template", "=", "("})) {
      if (i == 0 || !is_any(tokens[i - 1], {"__attribute__", "alignas"})) return {};
    }
    note_extern(i);
  }
  std::size_t name = 0;
  for (std::size_t i = keyword + 1;; i = tokens.skip(i)) {
    if (is_any(tokens[i], {"__attribute__", "alignas", "decltype"})) {
      ++i;
    } else if (tokens[i].text == "(" && pointer_name(tokens, i) != 0) {
      name = pointer_name(tokens, i);
      if (const std::size_t next = tokens.skip(i); tokens[next].text == "(") i = next;
    } else if (tokens[i].text == "(" && starts_value(tokens[i + 1])) {
      continue;
    } else if (is_any(tokens[i], {"(", ")", "operator", "__launch_bounds__"})) {
      return {};
    } else if (tokens[i].text == "<") {
      i = tokens.partner(i);
    } else if (tokens[i].is_word()) {
      note_extern(i);
      name = i;
    } else if (is_any(tokens[i], {"=", ",", ";"})) {
      const std::size_t braces = tokens[i - 1].text == "}" ? tokens.partner(i - 1) : i;
      i = declaration.semicolon = initialiser_end(tokens, i);
      declaration.variables.push_back({name, braces, i});
      if (tokens[i].text == ";") return declaration;
    }
  }
}

void cut_specifiers(Tokens& tokens, const Declaration& declaration,
                    std::initializer_list<std::string_view> words) {
  for (std::size_t i = declaration.first; i < declaration.semicolon; ++i) {
    if (is_any(tokens[i], words)) tokens.cut(i, i);
  }
}

std::string registration(Tokens& tokens, std::size_t keyword, std::string_view name) {
  const std::string_view space = tokens.is_declared(keyword, {"__constant__"})  ? "constant"
                                 : tokens.is_declared(keyword, {"__managed__"}) ? "managed"
                                                                                : "global";
  return concat({"::kassay::emulator::register_variable(::kassay::emulator::Space::", space, ", \"",
                 name, "\", __builtin_addressof(", name, "), sizeof ", name, ", alignof(decltype(",
                 name, ")), &::kassay::emulator::this_file);"});
}

/// Both passes name one symbol, which only the device's defines.
void share_with_host(Tokens& tokens, const Declaration& declaration, const Pass& pass) {
  for (const auto& [name, after_declarator, after_initialiser] : declaration.variables) {
    if (!pass.is_device) tokens.cut(after_declarator, after_initialiser - 1);
    tokens[after_declarator - 1].output +=
        concat({" __asm__(\"kassay_managed_", tokens[name].text, "\")"});
  }
  if (pass.is_device || declaration.is_extern) return;
  cut_specifiers(tokens, declaration, {"static", "inline"});
  tokens[declaration.first].output.insert(0, "extern ");
}

/// Whether the same scope has had this `extern` declaration already, word for word.
bool repeats_declaration(Tokens& tokens, const Declaration& declaration) {
  const std::size_t length = declaration.semicolon - declaration.first;
  for (std::size_t end = declaration.first; end-- > length && tokens[end].text != "{";) {
    if (tokens[end].text == "}") end = tokens.partner(end);
    std::size_t same = 0;
    while (same <= length && same <= end &&
           tokens[end - same].text == tokens[declaration.semicolon - same].text) {
      ++same;
    }
    if (same > length) return true;
  }
  return false;
}

}  // namespace

void rewrite_shared(Tokens& tokens, std::size_t keyword) {
  const Declaration declaration = parse_variables(tokens, keyword);
  if (declaration.variables.empty()) {
    throw std::runtime_error("name the type of this __shared__ variable with an alias");
  }
  if (declaration.is_extern && repeats_declaration(tokens, declaration)) {
    tokens.cut(declaration.first, declaration.semicolon);
    return;
  }
  cut_specifiers(tokens, declaration, {"__shared__", "__device__", "extern", "static"});
  const std::string holder = concat({"kassay_shared_", tokens[declaration.variables[0].name].text});
  tokens[declaration.first].output.insert(0, concat({"struct ", holder, " { "}));
  std::string& after = tokens[declaration.semicolon].output += " };";
  for (const Variable& variable : declaration.variables) {
    const std::string_view name = tokens[variable.name].text;
    const std::string type = concat({"decltype(", holder, "::", name, ")"});
    if (declaration.is_extern) {
      // A member needs a bound.
      if (tokens[variable.name + 2].text == "]") tokens[variable.name + 1].output += '1';
      after += concat({" [[maybe_unused]] static auto& ", name,
                       " = reinterpret_cast<::kassay::emulator::Unbounded<", type,
                       ">&>(::kassay::emulator::dynamic_shared_storage[",
                       "::kassay::emulator::shared_margin]);"});
    } else {
      after += concat({" struct kassay_name_", name, " { static const char* text() { return \"",
                       name, "\"; } }; [[maybe_unused]] static constexpr auto& ", name,
                       " = ::kassay::emulator::SharedVariable<kassay_name_", name, ", ", type,
                       ", alignof(", holder, ")>::get();"});
    }
  }
}

void register_globals(Tokens& tokens, std::size_t keyword, const Pass& pass) {
  const Declaration declaration = parse_variables(tokens, keyword);
  if (declaration.variables.empty()) return;
  const bool is_managed = tokens.is_declared(keyword, {"__managed__"});
  if (is_managed) share_with_host(tokens, declaration, pass);
  if (is_managed && !pass.is_device) return;
  // Libraries have many constants, which device code may read wherever they are.
  if (tokens[keyword].file->is_system && tokens.is_declared(keyword, {"constexpr"})) return;
  for (const auto& [i, after_declarator, after_initialiser] : declaration.variables) {
    if (declaration.is_extern && after_declarator == after_initialiser) continue;
    const std::string_view name = tokens[i].text;
    tokens[declaration.semicolon].output += concat(
        {" [[gnu::constructor(", pass.is_device ? "101" : "102", ")]] static void kassay_register_",
         name, "() { ",
         pass.is_device
             ? registration(tokens, keyword, name)
             : concat({"::kassay::emulator::register_shadow(\"", name, "\", __builtin_addressof(",
                       name, "), &::kassay::emulator::this_file);"}),
         " }"});
  }
}

void register_statics(Tokens& tokens, std::size_t keyword) {
  const Declaration declaration = parse_variables(tokens, keyword);
  if (declaration.is_extern) return;
  for (const Variable& variable : declaration.variables) {
    tokens[declaration.semicolon].output +=
        registration(tokens, keyword, tokens[variable.name].text);
  }
}

}  // namespace kassay::emulator
