#include "harness/support/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <ranges>
#include <utility>

#include "harness/support/text.hpp"

namespace kassay {
namespace {

constexpr std::size_t gap = 2;

std::string csv_words(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

}  // namespace

void Table::add(std::vector<std::string> cells) {
  cells.resize(columns_.size());
  rows_.push_back(std::move(cells));
}

std::vector<std::string> Table::titles() const {
  std::vector<std::string> titles(columns_.size());
  std::ranges::transform(columns_, titles.begin(), &Column::title);
  return titles;
}

std::vector<std::size_t> Table::widths_within(std::size_t room) const {
  std::vector<std::size_t> widths(columns_.size());
  std::size_t total = 0;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    for (const auto& row : rows_) widths[i] = std::max(widths[i], row[i].size());
    if (widths[i] > 0) total += gap + (widths[i] = std::max(widths[i], columns_[i].title.size()));
  }
  // Only words give way, since one long name should not break every line.
  const auto spare = [&](std::size_t i) { return columns_[i].kind == words ? widths[i] : 0; };
  for (; total > room + gap; --total) {
    const std::size_t widest =
        std::ranges::max(std::views::iota(std::size_t{0}, widths.size()), {}, spare);
    if (spare(widest) <= std::max<std::size_t>(columns_[widest].title.size(), 1)) break;
    --widths[widest];
  }
  return widths;
}

std::string Table::text(std::size_t indent) const {
  const std::vector<std::size_t> widths = widths_within(screen_columns - indent);
  std::string text;
  const auto add_row = [&](const std::vector<std::string>& cells) {
    std::string line;
    const auto end_line = [&] {
      if (!line.empty()) text += wrapped(std::exchange(line, {}), indent + 2 * gap) + '\n';
    };
    for (std::size_t i = 0, start = indent; i < cells.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::size_t end = start + widths[i], size = cells[i].size();
      std::size_t place = columns_[i].kind == figures && size < widths[i] ? end - size : start;
      start = end + gap;
      if (size == 0) continue;
      if (place + size > screen_columns) place = std::min(place, indent + gap);
      if (!line.empty() && line.size() + 1 > place) end_line();
      line.resize(place, ' ');
      line += cells[i];
    }
    end_line();
  };
  add_row(titles());
  std::ranges::for_each(rows_, add_row);
  return text;
}

std::string Table::markdown() const {
  std::string text = fmt::format("| {} |\n|", fmt::join(titles(), " | "));
  for (const Column& column : columns_) text += column.kind == figures ? "--:|" : "---|";
  for (const auto& row : rows_) text += fmt::format("\n| {} |", fmt::join(row, " | "));
  return text + '\n';
}

std::string Table::csv() const {
  std::string text = fmt::format("{}\n", fmt::join(titles(), ","));
  for (std::vector<std::string> row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (columns_[i].kind == words && !row[i].empty()) row[i] = csv_words(row[i]);
    }
    text += fmt::format("{}\n", fmt::join(row, ","));
  }
  return text;
}

}  // namespace kassay
