#include <fmt/format.h>

#include <algorithm>

#include "bench/harness/sweep.hpp"
#include "bench/harness/text.hpp"

namespace kassay {
namespace {

/// One variant on one input, under each tuning.
using Line = std::vector<const Measurement*>;

std::size_t column_width(const Measurement& cell) {
  return std::max<std::size_t>(cell.tuning.size(), 8) + 2;
}

std::string variant_of(const Line& line) {
  const Check& check = line.front()->check;
  return fmt::format("{}/{}/{}", check.kernel, name_of(check.backend), check.variant);
}

std::string heading(const Line& line, std::size_t label_width) {
  std::string text = fmt::format("\n{:<{}}", "items per second", label_width);
  for (const Measurement* cell : line)
    text += fmt::format("{:>{}}", cell->tuning, column_width(*cell));
  return text + fmt::format("{:>12}{:>8}{:>12}\n", "best time", "spread", "bandwidth");
}

std::string figures(const Line& line) {
  std::string text;
  const Measurement* best = nullptr;
  for (const Measurement* cell : line) {
    const std::string figure =
        cell->time ? with_prefix(static_cast<double>(cell->cost.items) / cell->time->median, "")
                   : name_of(cell->check.outcome);
    text += fmt::format("{:>{}}", figure, column_width(*cell));
    if (cell->time && (!best || cell->time->median < best->time->median)) best = cell;
  }
  if (!best) return text;
  const double seconds = best->time->median;
  const std::string& remark = best->check.message;
  return text + fmt::format("{:>12}{:>7.0f}%{:>12}{}", with_prefix(seconds, "s"),
                            100 * best->time->spread(),
                            with_prefix(static_cast<double>(best->cost.bytes) / seconds, "B/s"),
                            remark.empty() ? "" : "  " + remark);
}

}  // namespace

std::string sweep_table(const std::vector<Measurement>& measurements) {
  std::vector<Line> lines;
  std::size_t label_width = 0;
  for (const Measurement& cell : measurements) {
    if (lines.empty() || lines.back()[0]->input != cell.input ||
        variant_of(lines.back()) != variant_of({&cell})) {
      lines.emplace_back();
    }
    lines.back().push_back(&cell);
    label_width = std::max({label_width, cell.input.size() + 2, variant_of({&cell}).size()});
  }
  std::ranges::stable_sort(lines, {}, variant_of);

  std::string table, last_heading, last_variant;
  for (const Line& line : lines) {
    if (const std::string columns = heading(line, label_width); columns != last_heading) {
      table += last_heading = columns;
    }
    if (variant_of(line) != last_variant) table += (last_variant = variant_of(line)) + "\n";
    table += fmt::format("  {:<{}}{}\n", line[0]->input, label_width - 2, figures(line));
  }
  return table;
}

}  // namespace kassay
