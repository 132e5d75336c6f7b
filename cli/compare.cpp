#include <fmt/format.h>

#include "bench/report/comparison_output.hpp"
#include "cli/commands.hpp"
#include "harness/support/files.hpp"

namespace kassay::cli {

int compare(const Options& options) {
  ComparisonRules rules{.allow_gone = options.allow_gone};
  if (options.threshold_percent) rules.threshold = *options.threshold_percent / 100;
  const SavedRun old_run = read_runs({options.inputs.at(0)}).front();
  const SavedRun new_run = read_runs({options.inputs.at(1)}).front();
  const Comparison comparison = compare_runs(old_run, new_run, rules);
  fmt::print(options.text(), "{}", comparison_text(comparison));
  write_json(options.json, comparison_json(comparison));
  if (!options.markdown_out.empty())
    write_text(options.markdown_out, comparison_markdown(comparison));
  const Conclusion conclusion = comparison.conclusion();
  return conclusion == Conclusion::passed ? 0 : conclusion == Conclusion::regressed ? 1 : 5;
}

}  // namespace kassay::cli
