#include "emulator/rewriter/rewrite.hpp"

#include <stdexcept>
#include <utility>
#include <vector>

#include "emulator/rewriter/comments.hpp"
#include "emulator/rewriter/coverage.hpp"
#include "emulator/rewriter/kernels.hpp"
#include "emulator/rewriter/leniency.hpp"
#include "emulator/rewriter/locals.hpp"
#include "emulator/rewriter/loops.hpp"
#include "emulator/rewriter/ptx.hpp"
#include "emulator/rewriter/refusals.hpp"
#include "emulator/rewriter/restrict.hpp"
#include "emulator/rewriter/tokens.hpp"
#include "emulator/rewriter/variables.hpp"

namespace kassay::emulator {
namespace {

class Rewriter {
 public:
  Rewriter(Tokens& tokens, const Pass& pass) : tokens_(tokens), pass_(pass) {}

  void rewrite_at(std::size_t i) {
    Token& token = tokens_[i];
    if (!token.output.ends_with(token.text)) return;  // An earlier rewrite has dealt with it.
    if (token.text == "<") {
      if (tokens_.is_triple(i, '<') && tokens_[i - 1].text != "operator")
        rewrite_launch(tokens_, i);
    } else if (token.text.starts_with("__")) {
      rewrite_reserved(i);
    } else if (token.text == "asm") {
      rewrite_asm(tokens_, i);
    } else if (token.text == "static" && pass_.is_device && is_in_device_code(i)) {
      if (!tokens_.is_declared(i,
                               {"const", "constexpr", "__shared__", "__device__", "__constant__"}))
        register_statics(tokens_, i);
    } else if (token.text == "template" && !token.file->is_system) {
      drop_repeated_arguments(tokens_, i);
    } else if (token.text == "constexpr" && !token.file->is_system && declares_function(i)) {
      enter_function(i);  // Device code may call it.
    } else if (token.text == "main" && pass_.is_device) {
      end_main(i);
    }
  }

  /// Comes last, and gives what must follow the file.
  std::string note_coverage() {
    Regions regions(tokens_);
    for (const auto& [open, is_kernel] : functions_) {
      if (opens_statements(tokens_, open)) regions.add_function(open, is_kernel);
    }
    return regions.registration();
  }

 private:
  bool is_in_device_code(std::size_t i) const { return i > open_ && i < close_; }

  bool declares_function(std::size_t specifier) {
    if (specifier > 0 && tokens_[specifier - 1].text == "if") return false;
    std::size_t i = specifier;
    while (!is_any(tokens_[i], {"(", "=", "{", ";", "operator"})) ++i;
    return is_any(tokens_[i], {"(", "operator"});
  }

  /// Notes the body, if any, of the function whose declaration holds this keyword.
  void enter_function(std::size_t keyword) {
    if (is_in_device_code(keyword)) return;
    // After a constructor's colon, braces may initialise a member.
    const auto starts_body = [&](std::size_t i) {
      return tokens_[i].text == "{" && !is_any(tokens_[tokens_.skip(i)], {"{", ","});
    };
    bool has_colon = false;
    for (open_ = keyword; tokens_[open_].text != ";"; open_ = tokens_.skip(open_)) {
      has_colon |= tokens_[open_].text == ":";
      if (has_colon ? starts_body(open_) : tokens_[open_].text == "{") break;
    }
    close_ = tokens_.skip(open_) - 1;
    const bool is_new = functions_.empty() || functions_.back().first != open_;
    if (pass_.is_device && open_ != close_ && !tokens_[keyword].file->is_system && is_new) {
      mark_unset_locals(tokens_, open_);
      mark_loops(tokens_, open_);
      functions_.emplace_back(open_, tokens_[keyword].text == "__global__");
    }
  }

  void rewrite_reserved(std::size_t i) {
    Token& token = tokens_[i];
    if (token.text == "__global__") {
      enter_function(i);
      rewrite_kernel(tokens_, i, std::exchange(attributes_, {}), pass_);
    } else if (token.text == "__shared__") {
      rewrite_shared(tokens_, i);
    } else if (is_any(token, {"__device__", "__constant__", "__managed__"})) {
      rewrite_space(i);
    } else if (is_any(token, {"__asm", "__asm__"})) {
      rewrite_asm(tokens_, i);
    } else if (is_any(token, {"__builtin_memcpy", "__builtin_memmove", "__builtin_memset"})) {
      // std::copy and std::fill use these, and the compiler would expand them without hooks.
      if (pass_.is_device) token.output.replace(token.output.rfind("__builtin_"), 10, " ::");
    } else {
      attributes_.take(tokens_, i);
    }
  }

  /// Of __device__, __constant__ and __managed__, the most telling registers the variable.
  void rewrite_space(std::size_t i) {
    Token& token = tokens_[i];
    token.output.erase(token.output.size() - token.text.size());
    const bool is_local = is_in_device_code(i);
    const bool is_lambda = i > 0 && tokens_[i - 1].text == "]" && tokens_[i - 2].text != "]";
    if (token.text == "__device__") {
      if (!is_lambda && tokens_.is_declared(i, {"__shared__", "__constant__", "__managed__"}))
        return;
      enter_function(i);
    }
    if (is_lambda) return;
    if (is_local) {
      if (pass_.is_device) register_statics(tokens_, i);
      return;
    }
    if (pass_.is_device && pass_.is_relocatable && !token.file->is_system) {
      token.output += "__attribute__((externally_visible))";
    }
    register_globals(tokens_, i, pass_);
  }

  /// The device pass drops all host code that nothing reaches, but never `main`.
  void end_main(std::size_t name) {
    if (name == 0 || tokens_[name - 1].text != "int" || tokens_[name + 1].text != "(") return;
    std::size_t open = tokens_.skip(name + 1);
    if (tokens_[open].text == "try") ++open;
    if (tokens_[open].text == "{") tokens_[open].output += " __builtin_unreachable();";
  }

  Tokens& tokens_;
  const Pass& pass_;
  std::size_t open_ = 0, close_ = 0;  ///< Of the latest device function that is not in another.
  KernelAttributes attributes_;
  std::vector<std::pair<std::size_t, bool>>
      functions_;  ///< The user's, and whether each is a kernel.
};

}  // namespace

std::string rewrite(std::string_view preprocessed, const Pass& pass) {
  Tokens tokens(preprocessed);
  if (pass.is_device) refuse_unsupported(tokens);
  Rewriter rewriter(tokens, pass);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    try {
      rewriter.rewrite_at(i);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(
          concat({tokens.location(i), ": error: cannot emulate this: ", error.what()}));
    }
  }
  if (!pass.is_device) return tokens.output();
  const std::string coverage = pass.notes_coverage ? rewriter.note_coverage() : "";
  return tokens.output() + coverage + register_acceptances(tokens);
}

}  // namespace kassay::emulator
