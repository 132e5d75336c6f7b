#include "bench/report/comparison_output.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/support/files.hpp"
#include "harness/support/table.hpp"
#include "harness/support/text.hpp"

namespace kassay {
namespace {

struct Cells {
  std::string verdict, before, after, change;
};

Cells cells_of(const TimeRow& row) {
  const auto time = [](std::optional<double> seconds) {
    return seconds ? with_prefix(*seconds, "s") : "";
  };
  return {name_of(row.verdict), time(row.old_seconds), time(row.new_seconds),
          row.change ? fmt::format("{:+.1f}% +-{:.0f}%", 100 * std::expm1(row.change->size),
                                   100 * row.change->doubt)
                     : ""};
}

Cells cells_of(const ResourceRow& row) {
  const auto summary = [](const std::optional<KernelResources>& used) {
    return used ? fmt::format("{} registers, {} B spilled, {} B shared", used->registers,
                              used->spilled_bytes, used->shared_bytes)
                : "";
  };
  const bool names_limit = row.verdict == Verdict::smaller_blocks && row.after;
  return {names_limit ? fmt::format("blocks now end at {}", row.after->most_threads)
                      : name_of(row.verdict),
          summary(row.before), summary(row.after), ""};
}

Cells cells_of(const CountRow& row) {
  if (!row.before || !row.after) return {name_of(row.verdict)};
  const std::string change =
      *row.before == 0 ? "" : fmt::format("{:+.0f}%", 100.0 * *row.after / *row.before - 100);
  return {name_of(row.verdict), std::to_string(*row.before), std::to_string(*row.after), change};
}

std::vector<std::string> warnings_of(const Comparison& comparison) {
  std::vector<std::string> warnings = comparison.warnings;
  const std::string partial = " is partial: that run was interrupted";
  if (comparison.old_is_partial) warnings.push_back(comparison.old_name + partial);
  if (comparison.new_is_partial) warnings.push_back(comparison.new_name + partial);
  return warnings;
}

/// The counts, and then what to do about them.
std::string summary_of(const Comparison& comparison) {
  const std::map<Verdict, Index> counts = comparison.counts();
  std::string text;
  for (const auto& [verdict, count] : counts)
    text += fmt::format("{} {}, ", count, name_of(verdict));
  const Index regressions = comparison.regressions();
  text += fmt::format("{} regression{} at a threshold of {:g}%\n", regressions,
                      regressions == 1 ? "" : "s", 100 * comparison.rules.threshold);
  if (comparison.conclusion() == Conclusion::passed) return text;
  if (comparison.old_is_partial || comparison.new_is_partial) {
    text += "Repeat the run that was interrupted.\n";
  } else if (counts.contains(Verdict::gone) && !comparison.rules.allow_gone) {
    text += "If the rows that are gone were dropped on purpose, add --allow-gone.\n";
  }
  if (counts.contains(Verdict::cannot_tell))
    text += "Noise leaves a change undecided. Measure for longer, or on a quieter machine.\n";
  return text;
}

/// Regressions, then what is undecided, and within each the largest slowdown.
std::vector<TimeRow> worst_first(const Comparison& comparison) {
  std::vector<TimeRow> rows = comparison.rows;
  std::ranges::stable_sort(rows, std::greater(), [&](const TimeRow& row) {
    const bool is_regression = comparison.rules.is_regression(row.verdict);
    return std::tuple(is_regression, row.verdict == Verdict::cannot_tell,
                      row.change      ? row.change->size
                      : is_regression ? HUGE_VAL
                                      : 0);
  });
  return rows;
}

/// A code span, inside which only a table's bars and line ends mean anything.
std::string as_code(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  std::ranges::replace(text, '`', '\'');
  return "`" + boost::replace_all_copy(text, "|", "\\|") + "`";
}

}  // namespace

std::string comparison_text(const Comparison& comparison) {
  Table times({{"verdict"},
               {"old", Table::figures},
               {"new", Table::figures},
               {"change", Table::figures},
               {"name"}});
  for (const TimeRow& row : worst_first(comparison)) {
    const auto [verdict, before, after, change] = cells_of(row);
    times.add({verdict, before, after, change, row.name});
  }
  std::string text = times.text();
  for (const CountRow& row : comparison.count_rows) {
    const auto [verdict, before, after, change] = cells_of(row);
    text += wrapped(fmt::format("{}: {}", verdict, row.name), 4) + '\n';
    if (row.before)
      text += fmt::format("  {} to {}{}{}\n", before, after, change.empty() ? "" : ", ", change);
    if (!row.place.empty()) text += fmt::format("  mostly at {}\n", row.place);
  }
  for (const ResourceRow& row : comparison.resources) {
    const Cells cells = cells_of(row);
    text += fmt::format("{}: {}\n  was {}\n  now {}\n", cells.verdict, row.name,
                        row.before ? cells.before : "absent", row.after ? cells.after : "absent");
  }
  for (const std::string& warning : warnings_of(comparison))
    text += wrapped("Warning: " + warning) + "\n";
  return text + summary_of(comparison);
}

std::string comparison_markdown(const Comparison& comparison) {
  Table changed({{"Verdict"},
                 {"Name"},
                 {"Old", Table::figures},
                 {"New", Table::figures},
                 {"Change", Table::figures}});
  Table others = changed;
  const auto add_line = [&](const auto& row, bool is_folded) {
    const auto [verdict, before, after, change] = cells_of(row);
    (is_folded ? others : changed)
        .add({comparison.rules.is_regression(row.verdict) ? "**" + verdict + "**" : verdict,
              as_code(row.name), before, after, change});
  };
  for (const TimeRow& row : worst_first(comparison)) {
    using enum Verdict;
    add_line(row, row.verdict == same || row.verdict == noisy || row.verdict == added ||
                      row.verdict == not_timed);
  }
  for (const ResourceRow& row : comparison.resources) add_line(row, false);
  for (CountRow row : comparison.count_rows) {
    if (!row.place.empty()) row.name += ", mostly at " + row.place;
    add_line(row, false);
  }

  std::string text = fmt::format("<!-- format_version {} -->\n### kassay compare\n\n{}",
                                 format_version, summary_of(comparison));
  for (const std::string& warning : warnings_of(comparison))
    text += "\n> Warning: " + as_code(warning) + "\n";
  if (!changed.empty()) text += '\n' + changed.markdown();
  if (!others.empty())
    text +=
        "\n<details><summary>The other rows</summary>\n\n" + others.markdown() + "\n</details>\n";
  return text;
}

Json comparison_json(const Comparison& comparison) {
  const auto or_null = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  Json rows = Json::array(), resources = Json::array(), counts = Json::array();
  for (const TimeRow& row : comparison.rows) {
    rows.push_back({{"name", row.name},
                    {"old_seconds", or_null(row.old_seconds)},
                    {"new_seconds", or_null(row.new_seconds)},
                    {"verdict", name_of(row.verdict)},
                    {"regression", comparison.rules.is_regression(row.verdict)}});
    if (row.change)
      rows.back().update({{"change", std::expm1(row.change->size)}, {"doubt", row.change->doubt}});
  }
  for (const ResourceRow& row : comparison.resources) {
    const Cells cells = cells_of(row);
    resources.push_back({{"name", row.name},
                         {"old", cells.before},
                         {"new", cells.after},
                         {"verdict", cells.verdict},
                         {"regression", comparison.rules.is_regression(row.verdict)}});
  }
  for (const CountRow& row : comparison.count_rows) {
    counts.push_back({{"name", row.name},
                      {"place", row.place},
                      {"old", row.before ? Json(*row.before) : Json()},
                      {"new", row.after ? Json(*row.after) : Json()},
                      {"verdict", name_of(row.verdict)},
                      {"regression", comparison.rules.is_regression(row.verdict)}});
  }
  const Conclusion conclusion = comparison.conclusion();
  return {{"format_version", format_version},
          {"old", comparison.old_name},
          {"new", comparison.new_name},
          {"threshold", comparison.rules.threshold},
          {"conclusion", conclusion == Conclusion::passed      ? "passed"
                         : conclusion == Conclusion::regressed ? "regressed"
                                                               : "undecided"},
          {"old_partial", comparison.old_is_partial},
          {"new_partial", comparison.new_is_partial},
          {"warnings", warnings_of(comparison)},
          {"rows", rows},
          {"resources", resources},
          {"counts", counts},
          {"compared", comparison.compared},
          {"regressions", comparison.regressions()}};
}

}  // namespace kassay
