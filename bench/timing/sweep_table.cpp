#include <fmt/format.h>

#include <algorithm>

#include "bench/timing/sweep.hpp"
#include "harness/support/text.hpp"

namespace kassay {
namespace {

/// One variant on one input, under each tuning.
using Line = std::vector<const Measurement*>;

std::size_t column_width(const Measurement& cell) {
  return std::max<std::size_t>(describe(cell.row.tuning).size(), 8) + 2;
}

std::string variant_of(const Line& line) {
  const Check& check = line.front()->check;
  return fmt::format("{}/{}/{}", check.kernel, name_of(check.backend), check.variant);
}

std::string heading(const Line& line, std::size_t label_width) {
  std::string text = fmt::format("\n{:<{}}", "items per second", label_width);
  for (const Measurement* cell : line)
    text += fmt::format("{:>{}}", describe(cell->row.tuning), column_width(*cell));
  return text + fmt::format("{:>11}{:>7}{:>11}{:>12}{:>10}  share of limit\n", "best time", "noise",
                            "when cold", "bandwidth", "arrays");
}

std::string remarks(const Measurement& best) {
  const Estimate time = best.time();
  std::string text;
  if (time.time.median < best.limit.memory_seconds) text += "; beats memory";
  if (time.throttled > 0) text += fmt::format("; {} throttled", time.throttled);
  if (time.is_throttled) text += ", too many to drop";
  if (time.includes_launch_delay) text += "; includes launch delay";
  return best.check.message.empty() ? text : text + "; " + best.check.message;
}

std::string figures(const Line& line) {
  const auto median = [](const Measurement* cell) { return cell->time().time.median; };
  std::string text;
  const Measurement* best = nullptr;
  for (const Measurement* cell : line) {
    const std::string figure =
        cell->is_timed() ? with_prefix(static_cast<double>(cell->cost.items) / median(cell), "")
                         : name_of(cell->check.outcome);
    text += fmt::format("{:>{}}", figure, column_width(*cell));
    if (cell->is_timed() && (!best || median(cell) < median(best))) best = cell;
  }
  if (!best) return text;
  const bool has_cold = best->rounds.contains(Cache::cold);
  return text +
         fmt::format("{:>11}{:>6.0f}%{:>11}{:>12}{:>10}{:>5.0f}% {}{}",
                     with_prefix(median(best), "s"), 100 * best->time().noise,
                     has_cold ? with_prefix(best->time(Cache::cold).time.median, "s") : "",
                     with_prefix(static_cast<double>(best->cost.bytes) / median(best), "B/s"),
                     with_prefix(best->bytes, "B"), 100 * best->share_of_limit(),
                     best->limit.name(), remarks(*best));
}

std::string describe_device(const std::vector<Measurement>& measurements) {
  const auto timed = std::ranges::find_if(measurements, &Measurement::is_timed);
  if (timed == measurements.end()) return "";
  const Backend backend = timed->check.backend;
  std::string text = fmt::format("{} on {}, {} cache of {}\n", name_of(backend),
                                 device_of(backend).describe().name, name_of(timed->main_cache()),
                                 with_prefix(probe_of(backend).cache_bytes(), "B"));
  for (const auto& [threads, limits] : ceilings_in(measurements)) {
    text += fmt::format(
        "Limits{}: read {}, write {}, copy {}, update {}, FP64 {}, empty kernel {}\n",
        backend == Backend::cpu ? fmt::format(" at threads:{}", threads) : "",
        with_prefix(limits.read, "B/s"), with_prefix(limits.write, "B/s"),
        with_prefix(limits.copy, "B/s"), with_prefix(limits.update, "B/s"),
        with_prefix(limits.flops_per_second, "flop/s"), with_prefix(limits.idle_seconds, "s"));
  }
  return text;
}

}  // namespace

std::string sweep_table(const std::vector<Measurement>& measurements) {
  std::vector<Line> lines;
  std::size_t label_width = 0;
  for (const Measurement& cell : measurements) {
    if (lines.empty() || lines.back()[0]->row.input() != cell.row.input() ||
        variant_of(lines.back()) != variant_of({&cell})) {
      lines.emplace_back();
    }
    lines.back().push_back(&cell);
    label_width = std::max({label_width, cell.row.input().size() + 2, variant_of({&cell}).size()});
  }
  std::ranges::stable_sort(lines, {}, variant_of);

  std::string table = describe_device(measurements), last_heading, last_variant;
  for (const Line& line : lines) {
    if (const std::string columns = heading(line, label_width); columns != last_heading) {
      table += last_heading = columns;
    }
    if (variant_of(line) != last_variant) table += (last_variant = variant_of(line)) + "\n";
    table += fmt::format("  {:<{}}{}\n", line[0]->row.input(), label_width - 2, figures(line));
  }
  return table;
}

}  // namespace kassay
