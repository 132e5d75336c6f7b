#include "kernels/emulator/rewriter/rewrite.hpp"

#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <vector>

#include "kernels/emulator/rewriter/tokens.hpp"

namespace kassay::emulator {
namespace {

bool is_any(const Token& token, std::initializer_list<std::string_view> texts) {
  return std::ranges::find(texts, token.text) != texts.end();
}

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

/// A __device__ or __constant__ variable registers itself at start-up. A function needs nothing.
void rewrite_device(Tokens& tokens, std::size_t keyword) {
  const std::string_view space = tokens[keyword].text == "__constant__" ? "constant" : "global";
  tokens[keyword].output.erase(tokens[keyword].output.find(tokens[keyword].text));
  if (is_any(tokens[keyword + 1], {"__shared__", "__constant__"})) return;
  const Declaration declaration = parse_variables(tokens, keyword);
  if (declaration.is_extern) return;
  for (const std::size_t i : declaration.names) {
    const std::string_view name = tokens[i].text;
    tokens[declaration.semicolon].output +=
        concat({" [[maybe_unused]] static const bool kassay_registered_", name,
                " = ::kassay::emulator::register_variable(::kassay::emulator::Space::", space,
                ", \"", name, "\", &", name, ", sizeof ", name, ");"});
  }
}

void rewrite_at(Tokens& tokens, std::size_t i) {
  Token& token = tokens[i];
  if (!token.output.ends_with(token.text)) return;  // An earlier rewrite has dealt with it.
  if (token.text == "<") {
    if (tokens.is_triple(i, '<') && tokens[i - 1].text != "operator") rewrite_launch(tokens, i);
  } else if (token.text == "__global__") {
    rewrite_kernel(tokens, i);
  } else if (token.text == "__shared__") {
    rewrite_shared(tokens, i);
  } else if (is_any(token, {"__device__", "__constant__"})) {
    rewrite_device(tokens, i);
  } else if (is_any(token, {"__builtin_memcpy", "__builtin_memmove", "__builtin_memset"})) {
    // std::copy and std::fill use these, and the compiler would expand them without hooks.
    token.output = concat({"::", token.text.substr(std::string_view("__builtin_").size())});
  }
}

}  // namespace

std::string rewrite(std::string_view preprocessed) {
  Tokens tokens(preprocessed);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    try {
      rewrite_at(tokens, i);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(
          concat({tokens.location(i), ": error: cannot emulate this: ", error.what()}));
    }
  }
  return tokens.output();
}

}  // namespace kassay::emulator
