#include <fmt/format.h>

#include "bench/cli/commands.hpp"
#include "bench/harness/errors.hpp"
#include "bench/harness/files.hpp"
#include "bench/results/comparison.hpp"

namespace kassay::cli {

int compare(const Options& options) {
  const std::string &old_path = options.inputs.at(0), &new_path = options.inputs.at(1);
  const Json comparison = compare_runs(
      read_runs({old_path}).front(), read_runs({new_path}).front(),
      options.threshold_percent ? *options.threshold_percent / 100 : default_threshold);
  fmt::print(options.text(), "{}", comparison_text(comparison));
  const bool regressed = comparison["regressions"] > 0;
  if (comparison["compared"] == 0 && !regressed) {
    throw InputError(fmt::format("{} and {} have no figure in common", old_path, new_path));
  }
  write_json(options.json, comparison);
  if (!options.markdown_out.empty())
    write_text(options.markdown_out, comparison_markdown(comparison));
  return regressed ? 1 : 0;
}

}  // namespace kassay::cli
