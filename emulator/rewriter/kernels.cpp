#include "emulator/rewriter/kernels.hpp"

#include <utility>

#include "emulator/rewriter/restrict.hpp"

namespace kassay::emulator {
namespace {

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

/// The parenthesis that opens the parameters of the function whose declaration goes on from `i`.
std::size_t parameters_after(Tokens& tokens, std::size_t i, KernelAttributes& attributes) {
  while (tokens[i].text != "(") {
    if (attributes.take(tokens, i) || is_any(tokens[i], {"__attribute__", "decltype"})) ++i;
    i = tokens[i].text == "<" ? tokens.partner(i) + 1 : tokens.skip(i);
  }
  return i;
}

std::size_t body_or_semicolon(Tokens& tokens, std::size_t i, KernelAttributes& attributes) {
  for (; !is_any(tokens[i], {"{", ";"}); i = tokens.skip(i)) {
    attributes.take(tokens, i);
    if (tokens[i].text == "requires" && tokens[i + 1].text == "requires") {
      i = tokens[i + 2].text == "(" ? tokens.skip(i + 2) : i + 2;
    }
  }
  return i;
}

/// The parameters again, on one line. A local class cannot declare those of type `auto`.
std::string repeat_parameters(Tokens& tokens, std::size_t open) {
  std::string text;
  for (std::size_t i = open, close = tokens.partner(open); i <= close; ++i) {
    if (tokens[i].text == "auto") return "(...)";
    text.append(tokens[i].space.empty() ? "" : " ").append(tokens[i].output);
  }
  return text;
}

/// Some may stand only in a function. The blanks and line markers move to the token's output.
void drop_pragmas(Token& token) {
  std::string space(std::exchange(token.space, {}));
  for (std::size_t at = 0; (at = space.find("#pragma", at)) != std::string::npos;) {
    space.erase(at, space.find('\n', at) - at);
  }
  token.output.insert(0, space);
}

}  // namespace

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

bool KernelAttributes::take(Tokens& tokens, std::size_t i) {
  if (!is_any(tokens[i], {"__launch_bounds__", "__cluster_dims__", "__maxnreg__"})) return false;
  tokens.cut(i, i);
  const std::string arguments = tokens.cut(i + 1, tokens.partner(i + 1));
  if (tokens[i].text == "__launch_bounds__") bounds = arguments;
  if (tokens[i].text == "__cluster_dims__") cluster = arguments;
  return true;
}

void rewrite_kernel(Tokens& tokens, std::size_t keyword, KernelAttributes attributes,
                    const Pass& pass) {
  const std::size_t parameters = parameters_after(tokens, keyword, attributes);
  const std::size_t open = body_or_semicolon(tokens, parameters, attributes);
  tokens.cut(keyword, keyword);
  if (tokens[open].text == ";") return;
  const std::size_t close = tokens.partner(open);
  if (!pass.is_device) {
    tokens.cut(open, close);
    tokens[open].output = ";";
    for (std::size_t i = open + 1; i <= close; ++i) drop_pragmas(tokens[i]);
    return;
  }
  tokens[keyword].output = "__attribute__((used))";
  mark_restricted_reads(tokens, parameters, open);
  tokens[open].output.replace(
      0, 1,
      concat({"{ struct kassay_local { static void like", repeat_parameters(tokens, parameters),
              "; }; static constexpr ::kassay::emulator::Kernel kassay_kernel{__func__, ",
              "::kassay::emulator::launch_bounds", attributes.bounds,
              ", ::kassay::emulator::cluster_dimensions", attributes.cluster,
              ", ::kassay::emulator::architecture, &typeid(kassay_local), ",
              "::kassay::emulator::Unpack<decltype(kassay_local::like)>::call}; ",
              "const ::kassay::emulator::KernelCall kassay_call(kassay_kernel); ",
              "if (!kassay_call.is_query) ",
              "::kassay::emulator::launch(kassay_kernel, [=]() mutable {"}));
  tokens[close].output += "); }";
}

}  // namespace kassay::emulator
