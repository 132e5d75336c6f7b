#include "emulator/driver/annotate.hpp"

#include <algorithm>
#include <cstdio>
#include <map>
#include <utility>
#include <vector>

namespace kassay::emulator {
namespace {

using Lines = std::vector<std::string>;
using Place = std::pair<int, int>;  ///< A line and a column.

Lines lines_of(std::string_view text) {
  Lines lines;
  for (std::size_t end = 0; (end = text.find('\n')) != text.npos; text.remove_prefix(end + 1)) {
    lines.emplace_back(text.substr(0, end));
  }
  return lines;
}

/// A record is a file, a line, a column, a type and the logarithm of its alignment.
std::map<Place, int> alignments_in(const Lines& lines) {
  std::map<Place, int> alignments;
  for (std::size_t i = 0; i + 5 < lines.size(); ++i) {
    Place place;
    int logarithm = 0;
    if (lines[i].starts_with(".Lubsan_data") &&
        std::sscanf(lines[i + 2].c_str(), " .long %d", &place.first) == 1 &&
        std::sscanf(lines[i + 3].c_str(), " .long %d", &place.second) == 1 &&
        std::sscanf(lines[i + 5].c_str(), " .byte %d", &logarithm) == 1) {
      alignments[place] = std::max(alignments[place], 1 << std::min(logarithm, 4));
    }
  }
  return alignments;
}

}  // namespace

std::string annotate_hooks(std::string_view assembly) {
  const Lines lines = lines_of(assembly);
  std::map<Place, int> alignments = alignments_in(lines);
  std::string text;
  Place place;
  for (const std::string& line : lines) {
    text.append(line).push_back('\n');
    if (line.starts_with("\t.loc "))
      std::sscanf(line.c_str(), " .loc %*d %d %d", &place.first, &place.second);
    if (line.starts_with("\tcall\t*__tsan_")) {
      constexpr int mark = 0x4B;
      text += "\tnopl " +
              std::to_string(mark << 24 | alignments[place] << 16 |
                             std::clamp(place.second, 1, 0xFFFF)) +
              "(%rax)\n";
    }
  }
  return text;
}

}  // namespace kassay::emulator
