#include "bench/report/comparison_output.hpp"
#include "cli/commands.hpp"
#include "harness/support/files.hpp"

namespace kassay::cli {

int compare(CommandLine& line) {
  std::vector<std::string> runs;
  ComparisonRules rules;
  std::optional<double> threshold_percent;
  std::string markdown, json;
  line.inputs("OLD_AND_NEW", runs, result_files,
              "The JSON of bench, step, resources or count, or folders from suite")
      .required()
      .number("--threshold", threshold_percent, 0.0, 1e6,
              "The least change that counts, in percent (default: 10)")
      .flag("--allow-gone", rules.allow_gone, "Let rows of the old run be missing from the new")
      .output("--markdown", markdown, "Write Markdown to this file")
      .json(json)
      .parse();
  if (runs.size() != 2) throw InputError("compare takes two runs, the old and then the new");
  if (threshold_percent) rules.threshold = *threshold_percent / 100;

  const SavedRun old_run = read_runs({runs[0]}).front(), new_run = read_runs({runs[1]}).front();
  const Comparison comparison = compare_runs(old_run, new_run, rules);
  write_json(json, comparison_json(comparison));
  if (!markdown.empty()) write_text(markdown, comparison_markdown(comparison));
  line.print(comparison_text(comparison));
  const Conclusion conclusion = comparison.conclusion();
  return conclusion == Conclusion::passed ? 0 : conclusion == Conclusion::regressed ? 1 : 5;
}

}  // namespace kassay::cli
