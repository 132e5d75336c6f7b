#include "bench/report/exports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "bench/report/comparison_output.hpp"
#include "harness/support/files.hpp"

namespace kassay {
namespace {

std::string csv_cell(const Json& value) {
  if (!value.is_string()) return value.is_null() ? "" : value.dump();
  std::string text = value;
  // A spreadsheet would take it for a formula.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

/// For each kernel and back end, the counts of its checks and the first failure or skip.
Json verification_matrix(const Json& verify) {
  Json matrix = Json::object();
  for (const Json& check : verify.at("checks")) {
    Json& cell =
        matrix[check.at("kernel").get<std::string>()][check.at("backend").get<std::string>()];
    const std::string outcome = check.at("outcome");
    if (cell.is_null()) cell = Json::object();
    cell[outcome] = cell.value(outcome, 0) + 1;
    if (cell[outcome] == 1 && (outcome == "failed" || outcome == "skipped"))
      cell["first_" + outcome] = check;
  }
  return matrix;
}

}  // namespace

std::string bench_csv(const Json& bench) {
  constexpr std::array columns{"name",
                               "kernel",
                               "backend",
                               "variant",
                               "input",
                               "tuning",
                               "threads",
                               "cache",
                               "seconds",
                               "noise",
                               "samples",
                               "throttled_samples",
                               "cold_seconds",
                               "cold_noise",
                               "items_per_second",
                               "bytes_per_second",
                               "flops_per_second",
                               "array_bytes",
                               "limit",
                               "share_of_limit",
                               "label",
                               "error_message",
                               "device",
                               "commit",
                               "seed",
                               "format_version"};
  std::string csv = fmt::format("{}\n", fmt::join(columns, ","));
  for (Json row : bench["benchmarks"]) {
    for (const char* key : {"device", "commit", "seed", "format_version"})
      row[key] = bench["context"][key];
    if (row.contains("real_time")) row["seconds"] = 1e-6 * row["real_time"].get<double>();
    for (const char* column : columns) csv += csv_cell(row[column]) + ',';
    csv.back() = '\n';
  }
  return csv;
}

std::string report_page(const std::vector<SavedRun>& runs) {
  Json data{{"format_version", format_version}};
  for (const SavedRun& run : runs) {
    const SavedRun::Files& files = run.files;
    data["runs"].push_back(
        {{"name", run.name},
         {"partial", run.is_partial},
         {"context", files.context},
         {"matrix", files.verify.is_null() ? Json() : verification_matrix(files.verify)},
         {"rows", files.bench.is_null() ? Json::array() : files.bench["benchmarks"]},
         {"steps", files.steps},
         {"resources", files.resources}});
  }
  try {
    if (runs.size() > 1)
      data["comparison"] = comparison_json(compare_runs(runs.front(), runs.back(), {}));
  } catch (const Incomparable& refusal) {
    // Runs on two devices, say, are still worth seeing side by side.
    data["refusal"] = refusal.what();
  }
  // With no "<", nothing in the data can end the element that holds it.
  const std::string text = data.dump(-1, ' ', false, Json::error_handler_t::replace);
  return boost::replace_first_copy(std::string(page_template), "{{data}}",
                                   boost::replace_all_copy(text, "<", "\\u003c"));
}

}  // namespace kassay
