#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bench/timing/sweep.hpp"
#include "harness/support/table.hpp"
#include "harness/support/text.hpp"

namespace kassay {
namespace {

/// One variant on one input with one number of threads, under each tuning.
using Line = std::vector<const Measurement*>;

double median_of(const Measurement* cell) {
  return cell->is_timed() ? cell->time().time.median : HUGE_VAL;
}

std::string throughput(const Measurement& cell) {
  if (!cell.is_timed()) return name_of(cell.check.outcome);
  return with_prefix(static_cast<double>(cell.cost.items) / median_of(&cell), "");
}

/// What tells a variant's lines apart.
Point key_of(const Row& row) {
  Point key = row.file ? Point{{"input", row.input()}} : row.point;
  if (row.config.threads) key.push_back({"threads", Index{row.threads()}});
  return key;
}

/// The lines of one variant. What they all share is in the title, and the rest leads each row.
class VariantTables {
 public:
  void add(const Measurement& cell) {
    const auto line = std::ranges::find(lines_, key_of(cell.row),
                                        [](const Line& each) { return key_of(each[0]->row); });
    (line == lines_.end() ? lines_.emplace_back() : *line).push_back(&cell);
  }

  std::string text(const std::string& variant) const {
    Point shared = key_of(lines_[0][0]->row);
    std::erase_if(shared, [&](const Setting& setting) { return varies(setting); });
    return '\n' + wrapped(variant + (shared.empty() ? "" : "/") + describe(shared), 4) + '\n' +
           best_table() + tuning_tables();
  }

 private:
  bool varies(const Setting& setting) const {
    return std::ranges::any_of(lines_, [&](const Line& line) {
      return std::ranges::count(key_of(line[0]->row), setting) == 0;
    });
  }

  Table table_with(const std::vector<Table::Column>& figures) const {
    std::vector<Table::Column> columns;
    for (const Setting& setting : key_of(lines_[0][0]->row)) {
      if (varies(setting))
        columns.push_back({setting.name, std::holds_alternative<std::string>(setting.value)
                                             ? Table::words
                                             : Table::figures});
    }
    columns.insert(columns.end(), figures.begin(), figures.end());
    return Table(columns);
  }

  void add_row(Table& table, const Line& line, const std::vector<std::string>& figures) const {
    std::vector<std::string> cells;
    for (const Setting& setting : key_of(line[0]->row)) {
      if (varies(setting)) cells.push_back(describe(setting.value));
    }
    cells.insert(cells.end(), figures.begin(), figures.end());
    table.add(cells);
  }

  /// Each line with its fastest tuning, and the notes to which they refer.
  std::string best_table() const {
    constexpr auto figures = Table::figures;
    Table table = table_with({{"fastest"},
                              {"time", figures},
                              {"noise", figures},
                              {"items/s", figures},
                              {"bytes/s", figures},
                              {"cold", figures},
                              {"of limit", figures},
                              {"limit"},
                              {"note"}});
    std::vector<std::string> notes;
    for (const Line& line : lines_) {
      const Measurement& best = *std::ranges::min(line, {}, median_of);
      if (!best.is_timed()) {
        add_row(table, line, {"", name_of(best.check.outcome)});
        continue;
      }
      std::vector<std::size_t> marks;
      for (const std::string& remark : remarks(best)) {
        if (std::ranges::count(notes, remark) == 0) notes.push_back(remark);
        marks.push_back(std::ranges::find(notes, remark) - notes.begin() + 1);
      }
      const double seconds = median_of(&best);
      const std::optional<double> share = best.share_of_limit();
      const bool has_both = best.rounds.size() > 1;
      add_row(
          table, line,
          {describe(best.row.config.tuning), with_prefix(seconds, "s"), percent(best.time().noise),
           throughput(best), with_prefix(static_cast<double>(best.cost.bytes) / seconds, "B"),
           has_both ? with_prefix(best.time(Cache::cold).time.median, "s") : "",
           share ? percent(*share) : "", best.limit().name(),
           fmt::format("{}", fmt::join(marks, ","))});
    }
    std::string text = table.text(2);
    for (std::size_t i = 0; i < notes.size(); ++i)
      text += wrapped(fmt::format("  Note {}: {}", i + 1, notes[i]), 4) + '\n';
    return text;
  }

  static std::vector<std::string> remarks(const Measurement& best) {
    const Estimate time = best.time();
    std::vector<std::string> remarks;
    if (time.is_throttled) remarks.emplace_back("the device was slowed down during most samples");
    if (!best.device_limits->is_known(best.demand, best.row.threads()))
      remarks.emplace_back("the cores were too busy to measure the limit on so many threads");
    if (time.includes_launch_delay)
      remarks.emplace_back("the time includes the delay of launching");
    if (!best.check.message.empty()) remarks.push_back(best.check.message);
    return remarks;
  }

  /// A column for each tuning, a few at a time.
  std::string tuning_tables() const {
    constexpr std::size_t most_columns = 6;
    const Line& first = lines_[0];
    std::string text;
    for (std::size_t start = 0; first.size() > 1 && start < first.size(); start += most_columns) {
      const std::size_t end = std::min(start + most_columns, first.size());
      std::vector<Table::Column> columns;
      for (std::size_t i = start; i < end; ++i)
        columns.push_back({describe(first[i]->row.config.tuning), Table::figures});
      Table table = table_with(columns);
      for (const Line& line : lines_) {
        std::vector<std::string> cells;
        for (std::size_t i = start; i < std::min(end, line.size()); ++i)
          cells.push_back(throughput(*line[i]));
        add_row(table, line, cells);
      }
      text += "  Items a second with each tuning:\n" + table.text(2);
    }
    return text;
  }

  std::vector<Line> lines_;
};

std::string describe_limits(const std::vector<Measurement>& measurements) {
  const auto timed = std::ranges::find_if(measurements, &Measurement::is_timed);
  if (timed == measurements.end()) return "";
  const Backend backend = timed->check.backend;
  constexpr auto figures = Table::figures;
  Table table({{"threads", figures},
               {"read", figures},
               {"write", figures},
               {"copy", figures},
               {"update", figures},
               {"FP64", figures},
               {"empty kernel", figures}});
  for (const auto& [threads, limits] : ceilings_in(measurements)) {
    table.add({backend == Backend::cpu ? std::to_string(threads) : "",
               with_prefix(limits.memory().read, "B/s"), with_prefix(limits.memory().write, "B/s"),
               with_prefix(limits.memory().copy, "B/s"), with_prefix(limits.memory().update, "B/s"),
               with_prefix(limits.flops_per_second, "flop/s"),
               with_prefix(limits.idle_seconds, "s")});
  }
  return wrapped(
             fmt::format("{} on {}, with a {} cache of {}. The measured limits:", name_of(backend),
                         device_of(backend).describe().name, name_of(timed->main_cache()),
                         with_prefix(probe_of(backend).cache_bytes(), "B"))) +
         '\n' + table.text(2);
}

}  // namespace

std::string sweep_table(const std::vector<Measurement>& measurements) {
  std::map<std::string, VariantTables> variants;
  for (const Measurement& cell : measurements) {
    const Check& check = cell.check;
    variants[fmt::format("{}/{}/{}", check.kernel, name_of(check.backend), check.variant)].add(
        cell);
  }
  std::string text = describe_limits(measurements);
  for (const auto& [variant, tables] : variants) text += tables.text(variant);
  return text;
}

}  // namespace kassay
