#include "bench/report/exports.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "bench/report/comparison_output.hpp"
#include "bench/report/conclusions.hpp"
#include "harness/support/files.hpp"
#include "harness/support/table.hpp"

namespace kassay {
namespace {

/// For each kernel and back end, the counts of its checks and why the first skip was made.
Json verification_matrix(const Json& verify) {
  Json matrix = Json::object();
  for (const Json& check : verify.at("checks")) {
    Json& cell =
        matrix[check.at("kernel").get<std::string>()][check.at("backend").get<std::string>()];
    const std::string outcome = check.at("outcome");
    if (cell.is_null()) cell = Json::object();
    cell[outcome] = cell.value(outcome, 0) + 1;
    if (outcome == "skipped" && cell[outcome] == 1) cell["reason"] = check.value("message", "");
  }
  return matrix;
}

Json correctness_json(const SavedRun& run) {
  constexpr std::array answers{"right", "wrong", "interrupted", "unchecked"};
  const Correctness correctness = correctness_of(run);
  Json failures = Json::array(), skips = Json::array();
  for (const Unpassed& failure : run.failures) {
    failures.push_back(
        {{"name", failure.name}, {"message", failure.message}, {"repeat", failure.repeat}});
  }
  for (const SkipGroup& group : correctness.skips)
    skips.push_back({{"backend", group.backend}, {"reason", group.reason}, {"count", group.count}});
  return {{"answer", answers.at(static_cast<std::size_t>(correctness.answer))},
          {"passed", correctness.passed},
          {"ran_on_gpu", correctness.ran_on_gpu},
          {"failures", failures},
          {"skips", skips}};
}

Json step_json(const StagedStep& step) {
  Json stages = Json::array();
  for (const StageShare& stage : step.stages)
    stages.push_back({{"name", stage.name}, {"share", stage.share}});
  return {{"deck", step.deck},       {"backend", step.backend},     {"variant", step.variant},
          {"threads", step.threads}, {"particles", step.particles}, {"seconds", step.seconds},
          {"stages", stages}};
}

Json gains_json(const SavedRun& run) {
  const std::vector<Gain> gains = most_to_gain(run, run.cold_times.size());
  Json kernels = Json::array();
  for (const Gain& gain : gains) {
    const ColdTime& best = gain.best;
    kernels.push_back({{"kernel", best.kernel},
                       {"variant", best.variant},
                       {"input", best.input},
                       {"tuning", best.tuning},
                       {"seconds", best.seconds},
                       {"share_of_limit", best.share_of_limit},
                       {"limit", best.limit}});
    if (gain.stage)
      kernels.back().update({{"share_of_step", gain.stage->share}, {"saving", gain.saving()}});
  }
  return {{"rule", ranking_rule(gains)}, {"kernels", kernels}};
}

Json advice_json(const SavedRun& run) {
  constexpr std::size_t most_lines = 8;
  Json lines = Json::array();
  for (const emulator::Advice& each : worst_lines(run.counts, most_lines)) {
    lines.push_back({{"kernel", each.kernel},
                     {"file", each.file},
                     {"line", each.line},
                     {"problem", each.problem},
                     {"remedy", each.remedy}});
  }
  return lines;
}

Json run_json(const SavedRun& run) {
  const SavedRun::Files& files = run.files;
  const std::optional<StagedStep> fastest = fastest_step(run);
  return {{"name", run.name},
          {"partial", run.is_partial},
          {"correctness", correctness_json(run)},
          {"fastest_step", fastest ? step_json(*fastest) : Json()},
          {"gains", gains_json(run)},
          {"context", files.context},
          {"matrix", files.verify.is_null() ? Json() : verification_matrix(files.verify)},
          {"rows", files.bench.is_null() ? Json::array() : files.bench["benchmarks"]},
          {"steps", files.steps},
          {"resources", files.resources},
          {"counts", files.counts},
          {"advice", advice_json(run)}};
}

}  // namespace

std::string bench_csv(const Json& bench) {
  constexpr auto figures = Table::figures;
  const std::vector<Table::Column> columns{{"name"},
                                           {"kernel"},
                                           {"backend"},
                                           {"variant"},
                                           {"input"},
                                           {"tuning"},
                                           {"threads", figures},
                                           {"cache"},
                                           {"seconds", figures},
                                           {"noise", figures},
                                           {"samples", figures},
                                           {"throttled_samples", figures},
                                           {"cold_seconds", figures},
                                           {"cold_noise", figures},
                                           {"items_per_second", figures},
                                           {"bytes_per_second", figures},
                                           {"flops_per_second", figures},
                                           {"array_bytes", figures},
                                           {"limit"},
                                           {"share_of_limit", figures},
                                           {"label"},
                                           {"error_message"},
                                           {"device"},
                                           {"commit"},
                                           {"seed", figures},
                                           {"format_version", figures}};
  Table table(columns);
  for (Json row : bench["benchmarks"]) {
    for (const char* key : {"device", "commit", "seed", "format_version"})
      row[key] = bench["context"][key];
    if (row.contains("real_time")) row["seconds"] = 1e-6 * row["real_time"].get<double>();
    std::vector<std::string> cells(columns.size());
    std::ranges::transform(columns, cells.begin(), [&](const Table::Column& column) {
      const Json& value = row[column.title];
      return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
    });
    table.add(cells);
  }
  return table.csv();
}

std::string report_page(const std::vector<SavedRun>& runs) {
  Json data{{"format_version", format_version}};
  for (const SavedRun& run : runs) data["runs"].push_back(run_json(run));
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
