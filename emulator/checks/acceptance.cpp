#include "emulator/checks/acceptance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <regex>
#include <stdexcept>

#include "emulator/include/emulated/kernel.hpp"

namespace kassay::emulator {
namespace {

/// After any other, the code cannot go on as it would on a device.
constexpr Kind acceptable[] = {Kind::race, Kind::uninitialised_read, Kind::overrun,
                               Kind::signed_overflow, Kind::barrier_misuse};

bool names(const Acceptance& acceptance, const Frame& frame) {
  return acceptance.line == frame.line &&
         (frame.file == acceptance.file || frame.file.ends_with('/' + acceptance.file));
}

/// False if the text does not start with the name of such a kind.
bool accept(std::string_view text, const std::string& file, int line) {
  const Kind* const kind = std::ranges::find_if(
      acceptable, [&](Kind each) { return text.starts_with(to_string(each)); });
  if (kind == std::end(acceptable)) return false;
  const bool is_known = std::ranges::any_of(accepted(), [&](const Acceptance& each) {
    return each.kind == *kind && names({*kind, file, line}, {each.file, each.line});
  });
  if (!is_known) accepted().push_back({*kind, file, line});
  return true;
}

}  // namespace

std::deque<Acceptance>& accepted() {
  static auto& all = *new std::deque<Acceptance>;
  return all;
}

void accept_comment(const char* kind, const char* file, int line) { accept(kind, file, line); }

void accept_findings_in(const std::string& path) {
  std::ifstream file(path);
  if (!file || std::filesystem::is_directory(path)) {
    throw std::runtime_error("cannot read the accepted findings in " + path);
  }
  const std::regex blank("(?:\xEF\xBB\xBF)?\\s*(#.*)?\\s*");
  const std::regex entry("(?:\xEF\xBB\xBF)?\\s*(.+?):(\\d{1,9}):?\\s+(.*)\\s*");
  int number = 0;
  for (std::string text; ++number, std::getline(file, text);) {
    std::smatch parts;
    text.resize(std::min<std::size_t>(text.size(), 4096));
    if (std::regex_match(text, blank)) continue;
    if (!std::regex_match(text, parts, entry) ||
        !accept(parts.str(3), std::filesystem::path(parts.str(1)).lexically_normal(),
                std::stoi(parts[2]))) {
      throw std::runtime_error(fmt::format(
          "{}:{}: expected FILE:LINE: and then race, uninitialised read, overrun, signed overflow "
          "or barrier misuse",
          path, number));
    }
  }
}

std::vector<Acceptance> acceptances() { return {accepted().begin(), accepted().end()}; }

std::int64_t* count_of_accepted(Kind kind, const Frame& place, const Frame& other) {
  for (Acceptance& each : accepted()) {
    if (each.kind == kind && (names(each, place) || names(each, other))) return &each.count;
  }
  return nullptr;
}

}  // namespace kassay::emulator
