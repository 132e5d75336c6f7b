#include "bench/results/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "bench/harness/errors.hpp"
#include "bench/harness/files.hpp"
#include "bench/harness/text.hpp"
#include "bench/results/verdict.hpp"

namespace kassay {
namespace {

Json differences(const Json& old_context, const Json& new_context) {
  Json warnings = Json::array();
  for (const char* key :
       {"device", "driver", "backend", "cache", "seed", "build_type", "compiler", "flags",
        "cuda_compiler", "cuda_architectures", "simd", "openblas", "fftw"}) {
    if (!old_context.contains(key) || !new_context.contains(key)) continue;
    if (old_context[key] == new_context[key]) continue;
    warnings.push_back(fmt::format("the runs differ in {}: {} and {}", key, old_context[key].dump(),
                                   new_context[key].dump()));
  }
  return warnings;
}

Change change_between(const Figure& before, const Figure& after) {
  Change change = Change::between(*before.seconds, before.noise.value_or(HUGE_VAL), *after.seconds,
                                  after.noise.value_or(HUGE_VAL));
  // As far as the device itself changed in the same direction, the kernel may not have. On a shared
  // core, kernels slow down up to six times as much as the pace does.
  if (before.pace_seconds > 0 && after.pace_seconds > 0) {
    const double drift = std::log(after.pace_seconds / before.pace_seconds);
    if (drift * change.size > 0) change.doubt += 6 * std::abs(drift);
  }
  return change;
}

Json time_row(const Figure* before, const Figure* after, double threshold) {
  const auto seconds = [](const Figure* figure) {
    return figure && figure->seconds ? Json(*figure->seconds) : Json();
  };
  Json row{{"name", (after ? after : before)->name},
           {"old_seconds", seconds(before)},
           {"new_seconds", seconds(after)}};
  const bool had_time = before && before->seconds, has_time = after && after->seconds;
  if (after && after->failed) {
    row["verdict"] = "failed";
  } else if (had_time && has_time) {
    const Change change = change_between(*before, *after);
    row.update({{"change", std::expm1(change.size)},
                {"doubt", std::isfinite(change.doubt) ? Json(change.doubt) : Json()},
                {"verdict", change.verdict(threshold)}});
  } else {
    row["verdict"] = has_time ? "new" : had_time ? "gone" : "not timed";
  }
  row["regression"] = row["verdict"] == "slower" || row["verdict"] == "failed";
  return row;
}

Json time_rows(const SavedRun& old_run, const SavedRun& new_run, double threshold, Index& common) {
  std::map<std::string, const Figure*> unmatched;
  for (const Figure& figure : old_run.figures) unmatched[figure.name] = &figure;
  Json rows = Json::array();
  for (const Figure& figure : new_run.figures) {
    const auto before = unmatched.extract(figure.name);
    rows.push_back(time_row(before ? before.mapped() : nullptr, &figure, threshold));
    common += before && before.mapped()->seconds && figure.seconds;
  }
  for (const auto& [name, figure] : unmatched) {
    if (figure->seconds) rows.push_back(time_row(figure, nullptr, threshold));
  }
  return rows;
}

/// By name, so that a kernel keeps its row when its parameters change. Of several, the worst
/// counts.
std::map<std::string, std::array<int, 4>> resources_by_name(const SavedRun& run) try {
  std::map<std::string, std::array<int, 4>> kernels;
  for (const Json& row : run.resources) {
    const std::array<int, 4> used{row.at("spill_store_bytes"), -row.at("most_threads").get<int>(),
                                  row.at("registers"), row.at("shared_bytes")};
    const std::string name = fmt::format("{} on sm_{}", row.at("name").get<std::string>(),
                                         row.at("architecture").get<int>());
    std::array<int, 4>& worst = kernels.emplace(name, used).first->second;
    worst = std::max(worst, used);
  }
  return kernels;
} catch (const Json::exception& error) {
  throw InputError(
      fmt::format("{}: expected the JSON of `kassay resources`: {}", run.name, error.what()));
}

Json resource_rows(const SavedRun& old_run, const SavedRun& new_run, Index& common) {
  const auto summary = [](const std::array<int, 4>& used) {
    return fmt::format("{} registers, {} B spilled, {} B shared", used[2], used[0], used[3]);
  };
  const auto before = resources_by_name(old_run);
  Json rows = Json::array();
  if (before.empty()) return rows;
  for (const auto& [name, now] : resources_by_name(new_run)) {
    const auto old = before.find(name);
    const bool is_new = old == before.end();
    common += !is_new;
    if (!is_new && old->second == now) continue;
    const bool spills = now[0] > (is_new ? 0 : old->second[0]);
    const bool narrows = !is_new && now[1] > old->second[1];
    rows.push_back({{"name", name},
                    {"old", is_new ? "" : summary(old->second)},
                    {"new", summary(now)},
                    {"verdict", spills    ? "spills more"
                                : narrows ? fmt::format("blocks now end at {}", -now[1])
                                : is_new  ? "new"
                                          : "changed"},
                    {"regression", spills || narrows}});
  }
  return rows;
}

/// The verdict, the old and new figures, the change, and the name.
std::array<std::string, 5> cells_of(const Json& row) {
  if (row.contains("old")) return {row["verdict"], row["old"], row["new"], "", row["name"]};
  const auto time = [&](const char* key) {
    return row[key].is_null() ? "" : with_prefix(row[key], "s");
  };
  std::string change;
  if (row.contains("change")) change = fmt::format("{:+.1f}%", 100 * row["change"].get<double>());
  if (row.contains("doubt") && !row["doubt"].is_null())
    change += fmt::format(" +-{:.0f}%", 100 * row["doubt"].get<double>());
  return {row["verdict"], time("old_seconds"), time("new_seconds"), change, row["name"]};
}

std::string conclusion(const Json& comparison) {
  std::map<std::string, int> counts;
  for (const char* table : {"rows", "resources"}) {
    for (const Json& row : comparison[table]) ++counts[row["verdict"]];
  }
  std::string text;
  for (const auto& [verdict, count] : counts) text += fmt::format("{} {}, ", count, verdict);
  const int regressions = comparison["regressions"];
  return fmt::format("{}{} regression{} at a threshold of {:g}%\n", text, regressions,
                     regressions == 1 ? "" : "s", 100 * comparison["threshold"].get<double>());
}

/// A code span, inside which only a table's bars and line ends mean anything.
std::string as_code(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  std::ranges::replace(text, '`', '\'');
  return "`" + boost::replace_all_copy(text, "|", "\\|") + "`";
}

}  // namespace

Json compare_runs(const SavedRun& old_run, const SavedRun& new_run, double threshold) {
  Index common = 0;
  Json comparison{{"format_version", format_version},
                  {"old", old_run.name},
                  {"new", new_run.name},
                  {"threshold", threshold},
                  {"warnings", differences(old_run.context, new_run.context)},
                  {"rows", time_rows(old_run, new_run, threshold, common)},
                  {"resources", resource_rows(old_run, new_run, common)}};
  Index regressions = 0;
  for (const char* table : {"rows", "resources"}) {
    for (const Json& row : comparison[table]) regressions += row["regression"].get<bool>();
  }
  comparison.update({{"compared", common}, {"regressions", regressions}});
  return comparison;
}

std::string comparison_text(const Json& comparison) {
  std::string text;
  for (const Json& row : comparison["rows"]) {
    if (text.empty()) text = fmt::format("{:<12}{:>10}{:>10}{:>16}\n", "", "old", "new", "change");
    const auto [verdict, before, after, change, name] = cells_of(row);
    text += fmt::format("{:<12}{:>10}{:>10}{:>16}  {}\n", verdict, before, after, change, name);
  }
  for (const Json& row : comparison["resources"]) {
    const auto [verdict, before, after, change, name] = cells_of(row);
    text += fmt::format("{}: {}\n  was {}\n  now {}\n", verdict, name,
                        before.empty() ? "absent" : before, after);
  }
  for (const std::string warning : comparison["warnings"]) text += "Warning: " + warning + "\n";
  return text + conclusion(comparison);
}

std::string comparison_markdown(const Json& comparison) {
  std::string changed, others;
  for (const char* table : {"rows", "resources"}) {
    for (const Json& row : comparison[table]) {
      const auto [verdict, before, after, change, name] = cells_of(row);
      const bool regression = row["regression"];
      (regression || verdict == "faster" || row.contains("old") ? changed : others) +=
          fmt::format("| {0}{1}{0} | {2} | {3} | {4} | {5} |\n", regression ? "**" : "", verdict,
                      as_code(name), before, after, change);
    }
  }
  const std::string heading = "\n| Verdict | Name | Old | New | Change |\n|---|---|--:|--:|--:|\n";
  std::string text = fmt::format("<!-- format_version {} -->\n### kassay compare\n\n{}",
                                 format_version, conclusion(comparison));
  for (const std::string warning : comparison["warnings"])
    text += "\n> Warning: " + as_code(warning) + "\n";
  if (!changed.empty()) text += heading + changed;
  if (!others.empty())
    text += "\n<details><summary>The other rows</summary>\n" + heading + others + "\n</details>\n";
  return text;
}

}  // namespace kassay
