#include "emulator/rewriter/rewrite.hpp"

#include <initializer_list>
#include <stdexcept>
#include <vector>

#include "emulator/rewriter/locals.hpp"
#include "emulator/rewriter/refusals.hpp"
#include "emulator/rewriter/restrict.hpp"
#include "emulator/rewriter/tokens.hpp"

namespace kassay::emulator {
namespace {

std::string concat(std::initializer_list<std::string_view> parts) {
  std::string text;
  for (const std::string_view part : parts) text += part;
  return text;
}

/// The first token of the expression that ends at `i`, such as `a::b<int>` or `table[k].kernel`.
std::size_t callee_start(Tokens& tokens, std::size_t i) {
  const auto ends_operand = [&](std::size_t k) {
    if (tokens[k].text == ")")
      return !is_any(tokens[tokens.partner(k) - 1], {"if", "for", "while", "constexpr"});
    return is_any(tokens[k], {"]", ">"}) ||
           (tokens[k].is_word() && !is_any(tokens[k], {"return", "else", "do"}));
  };
  while (true) {
    if (is_any(tokens[i], {")", "]", ">"})) {
      i = tokens.partner(i);
    } else {
      if (tokens[i - 1].text == "template") --i;
      if (!is_any(tokens[i - 1], {"::", ".", "->"})) return i;
      --i;
    }
    if (!ends_operand(i - 1)) return i;
    --i;
  }
}

/// `k<<<c>>>(a)` becomes `(configure(c), k(a))`.
void rewrite_launch(Tokens& tokens, std::size_t open) {
  std::size_t close = open + 3;
  while (tokens[close].text != ">" || !tokens.is_triple(close, '>') ||
         tokens[close + 3].text != "(") {
    close = tokens.skip(close);
  }
  const std::string configuration = tokens.cut(open + 3, close - 1);
  tokens.cut(open, close + 2);
  tokens[callee_start(tokens, open - 1)].output.insert(
      0, concat({"(::kassay::emulator::configure(", configuration, "), "}));
  tokens[tokens.partner(close + 3)].output += ')';
}

std::size_t declaration_start(Tokens& tokens, std::size_t i) {
  while (i > 0 && !is_any(tokens[i - 1], {";", "{", "}", ":"})) --i;
  return i;
}

/// A kernel becomes a host function that hands its body, as a closure, to `launch`.
void rewrite_kernel(Tokens& tokens, std::size_t keyword) {
  std::string bounds = "()";
  std::size_t i = declaration_start(tokens, keyword);
  for (; !is_any(tokens[i], {"{", ";"}); i = tokens.skip(i)) {
    if (is_any(tokens[i], {"__global__", "__launch_bounds__"})) tokens.cut(i, i);
    if (tokens[i].text == "__launch_bounds__") bounds = tokens.cut(i + 1, tokens.partner(i + 1));
    if (tokens[i].text == "requires" && tokens[i + 1].text == "requires") {
      i = tokens[i + 2].text == "(" ? tokens.skip(i + 2) : i + 2;
    }
  }
  if (tokens[i].text == ";") return;
  mark_restricted_reads(tokens, keyword, i);
  tokens[i].output = concat(
      {"{ struct kassay_local {}; "
       "static constexpr ::kassay::emulator::Kernel kassay_kernel{__func__, "
       "::kassay::emulator::launch_bounds",
       bounds,
       ", &typeid(kassay_local)}; if (::kassay::emulator::answer_query(kassay_kernel)) return; "
       "::kassay::emulator::launch(kassay_kernel, [=]() mutable {"});
  tokens[tokens.partner(i)].output += "); }";
}

struct Declaration {
  std::size_t first, semicolon;
  std::vector<std::size_t> names;  ///< None, unless it declares variables.
  bool is_extern = false;
};

Declaration parse_variables(Tokens& tokens, std::size_t keyword) {
  Declaration declaration{declaration_start(tokens, keyword), 0, {}};
  for (std::size_t i = declaration.first; i < keyword; ++i) {
    if (is_any(tokens[i], {"template", "]"})) return declaration;  // `]` is part of a lambda.
    declaration.is_extern |= tokens[i].text == "extern";
  }
  std::size_t name = 0;
  for (std::size_t i = keyword + 1;; i = tokens.skip(i)) {
    if (is_any(tokens[i], {"__attribute__", "alignas", "decltype"})) {
      ++i;
    } else if (is_any(tokens[i], {"(", "operator", "__launch_bounds__"})) {
      return {};
    } else if (tokens[i].text == "<") {
      i = tokens.partner(i);
    } else if (tokens[i].is_word()) {
      declaration.is_extern |= tokens[i].text == "extern";
      name = i;
    } else if (is_any(tokens[i], {"=", ",", ";"})) {
      while (!is_any(tokens[i], {",", ";"})) {
        const bool has_arguments = tokens[i].text == "<" && tokens[i - 1].is_word();
        i = has_arguments ? tokens.partner(i) + 1 : tokens.skip(i);
      }
      declaration.names.push_back(name);
      declaration.semicolon = i;
      if (tokens[i].text == ";") return declaration;
    }
  }
}

/// The declaration moves into a struct, which yields each variable's type. The names become
/// references to storage that the emulator knows.
void rewrite_shared(Tokens& tokens, std::size_t keyword) {
  const Declaration declaration = parse_variables(tokens, keyword);
  if (declaration.names.empty()) {
    throw std::runtime_error("name the type of this __shared__ variable with an alias");
  }
  for (std::size_t i = declaration.first; i < declaration.semicolon; ++i) {
    if (is_any(tokens[i], {"__shared__", "__device__", "extern", "static"})) tokens.cut(i, i);
  }
  const std::string holder = concat({"kassay_shared_", tokens[declaration.names[0]].text});
  tokens[declaration.first].output.insert(0, concat({"struct ", holder, " { "}));
  std::string& after = tokens[declaration.semicolon].output += " };";
  for (const std::size_t i : declaration.names) {
    const std::string_view name = tokens[i].text;
    const std::string type = concat({"decltype(", holder, "::", name, ")"});
    if (declaration.is_extern) {
      tokens[i + 1].output += '1';  // A member needs a bound.
      constexpr std::string_view storage =
          "::kassay::emulator::dynamic_shared_storage[::kassay::emulator::shared_margin]";
      after += concat({" [[maybe_unused]] static auto& ", name,
                       " = reinterpret_cast<::kassay::emulator::Unbounded<", type, ">&>(", storage,
                       ");"});
    } else {
      after += concat({" [[maybe_unused]] static constexpr auto& ", name,
                       " = ::kassay::emulator::SharedVariable<", holder, ", ", type, ", \"", name,
                       "\">::get();"});
    }
  }
}

/// A variable registers itself: at start-up, or in device code each time that it is reached.
void register_variables(Tokens& tokens, std::size_t keyword, bool in_device_code) {
  const Declaration declaration = parse_variables(tokens, keyword);
  if (declaration.is_extern) return;
  const std::string_view space = tokens[keyword].text == "__constant__" ? "constant" : "global";
  for (const std::size_t i : declaration.names) {
    const std::string_view name = tokens[i].text;
    tokens[declaration.semicolon].output += concat(
        {in_device_code
             ? " "
             : concat({" [[maybe_unused]] static const bool kassay_registered_", name, " = "}),
         "::kassay::emulator::register_variable(::kassay::emulator::Space::", space, ", \"", name,
         "\", &", name, ", sizeof ", name, ");"});
  }
}

/// Whether one of these words stands among the specifiers of the declaration that holds `i`.
bool is_declared(Tokens& tokens, std::size_t i, std::initializer_list<std::string_view> words) {
  for (i = declaration_start(tokens, i); !is_any(tokens[i], {";", "=", "{"}); i = tokens.skip(i)) {
    if (is_any(tokens[i], words)) return true;
  }
  return false;
}

/// Of __device__, __constant__ and __managed__, the most telling registers the variable.
void rewrite_space(Tokens& tokens, std::size_t keyword, bool in_device_code) {
  Token& token = tokens[keyword];
  token.output.erase(token.output.find(token.text));
  const bool is_outranked =
      token.text == "__device__" &&
      (is_any(tokens[keyword + 1], {"__shared__", "__constant__", "__managed__"}) ||
       (keyword > 0 && is_any(tokens[keyword - 1], {"__constant__", "__managed__"})));
  if (!is_outranked) register_variables(tokens, keyword, in_device_code);
}

/// PTX has semicolons, unlike a symbol's label or an empty statement.
void rewrite_asm(Tokens& tokens, std::size_t keyword) {
  std::size_t open = keyword + 1;
  while (tokens[open].is_word()) ++open;
  const std::size_t close = tokens.partner(open);
  for (std::size_t i = open; i < close; ++i) {
    if (tokens[i].text.find(';') == std::string_view::npos) continue;
    tokens.cut(keyword, close);
    tokens[keyword].output = "::kassay::emulator::inline_ptx()";
    return;
  }
}

struct BodyRange {
  std::size_t open = 0, close = 0;
};

/// The braces of the function whose declaration holds this keyword.
BodyRange body_after(Tokens& tokens, std::size_t i) {
  while (!is_any(tokens[i], {"{", ";"})) i = tokens.skip(i);
  return {i, tokens.skip(i) - 1};
}

/// `device_code` is the latest device function that is not inside another.
void rewrite_at(Tokens& tokens, std::size_t i, BodyRange& device_code) {
  Token& token = tokens[i];
  if (!token.output.ends_with(token.text)) return;  // An earlier rewrite has dealt with it.
  const bool in_device_code = i > device_code.open && i < device_code.close;
  if (!in_device_code && is_any(token, {"__global__", "__device__"})) {
    device_code = body_after(tokens, i);
    if (tokens[device_code.open].text == "{") mark_unset_locals(tokens, device_code.open);
  }
  if (token.text == "<") {
    if (tokens.is_triple(i, '<') && tokens[i - 1].text != "operator") rewrite_launch(tokens, i);
  } else if (token.text == "__global__") {
    rewrite_kernel(tokens, i);
  } else if (token.text == "__shared__") {
    rewrite_shared(tokens, i);
  } else if (is_any(token, {"__device__", "__constant__", "__managed__"})) {
    rewrite_space(tokens, i, in_device_code);
  } else if (token.text == "static" && in_device_code) {
    if (!is_declared(tokens, i,
                     {"const", "constexpr", "__shared__", "__device__", "__constant__"})) {
      register_variables(tokens, i, true);
    }
  } else if (is_any(token, {"asm", "__asm", "__asm__"})) {
    rewrite_asm(tokens, i);
  } else if (is_any(token, {"__builtin_memcpy", "__builtin_memmove", "__builtin_memset"})) {
    // std::copy and std::fill use these, and the compiler would expand them without hooks.
    token.output = concat({"::", token.text.substr(std::string_view("__builtin_").size())});
  }
}

}  // namespace

std::string rewrite(std::string_view preprocessed) {
  Tokens tokens(preprocessed);
  refuse_unsupported(tokens);
  BodyRange device_code;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    try {
      rewrite_at(tokens, i, device_code);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(
          concat({tokens.location(i), ": error: cannot emulate this: ", error.what()}));
    }
  }
  return tokens.output();
}

}  // namespace kassay::emulator
