#include "harness/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <numeric>
#include <utility>

namespace kassay {
namespace {

std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const bool differ = std::tolower(letter) != std::tolower(static_cast<unsigned char>(b[j]));
      diagonal =
          std::exchange(row[j + 1], std::min({row[j] + 1, row[j + 1] + 1, diagonal + differ}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(const std::string& typed, const std::vector<std::string>& known) {
  const auto distance = [&](const std::string& name) { return edit_distance(typed, name); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() ||
      distance(*nearest) > 1 + std::min(typed.size(), nearest->size()) / 4)
    return "";
  return " (did you mean '" + *nearest + "'?)";
}

std::string with_prefix(double value, std::string_view unit) {
  constexpr std::array prefixes{"p", "n", "u", "m", "", "k", "M", "G", "T"};
  const int thousands =
      value > 0
          ? static_cast<int>(std::clamp(std::floor(std::log10(value / 0.9995) / 3), -4.0, 4.0))
          : 0;
  return fmt::format("{:.3g} {}{}", value / std::pow(1e3, thousands), prefixes.at(thousands + 4),
                     unit);
}

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string wrapped(std::string line, std::size_t indent) {
  std::string text;
  while (line.size() > screen_columns) {
    const std::size_t start = line.find_first_not_of(' ');
    std::size_t end = line.rfind(' ', screen_columns), next = end + 1;
    if (end == std::string::npos || end < start)
      next = end = line.rfind('/', screen_columns - 1) + 1;
    if (end <= start + 1) next = end = line.find(' ', start);
    if (end == std::string::npos) break;
    text += line.substr(0, end) + '\n';
    line.replace(0, line.find_first_not_of(' ', next), indent, ' ');
  }
  return text + line;
}

std::string shell_quoted(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) ||
           std::string_view("_-./=,:@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

}  // namespace kassay
