#include "emulator/rewriter/comments.hpp"

#include <fstream>
#include <regex>
#include <stdexcept>

namespace kassay::emulator {
namespace {

std::string calls_for(const SourceFile& file) {
  static const std::regex comment(
      R"((//|/\*)\s*kassay:\s*accept\s*)"
      "(race|uninitialised read|overrun|signed overflow|barrier misuse)?");
  std::ifstream source(file.name);
  std::string calls;
  int line = 0;
  for (std::string text; ++line, std::getline(source, text);) {
    if (text.find("kassay:") == text.npos) continue;
    for (std::sregex_iterator match(text.begin(), text.end(), comment), end; match != end;
         ++match) {
      if (!(*match)[2].matched) {
        throw std::runtime_error(file.name + ':' + std::to_string(line) +
                                 ": error: after `kassay: accept`, expected race, uninitialised "
                                 "read, overrun, signed overflow or barrier misuse");
      }
      const bool is_alone = text.find_first_not_of(" \t") == std::size_t(match->position());
      calls += concat({"::kassay::emulator::accept_comment(\"", match->str(2), "\", ",
                       file.path_literal(), ", ", std::to_string(line + is_alone), ");"});
    }
  }
  return calls;
}

}  // namespace

std::string register_acceptances(const Tokens& tokens) {
  std::string calls;
  for (const auto& [marker, file] : tokens.files()) {
    if (!file.is_system) calls += calls_for(file);
  }
  if (calls.empty()) return "";
  return "\n[[gnu::constructor(101)]] static void kassay_accept() {" + calls + "}\n";
}

}  // namespace kassay::emulator
