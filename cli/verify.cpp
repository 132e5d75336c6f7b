#include "harness/verify/verify.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "harness/support/files.hpp"
#include "harness/verify/results.hpp"

namespace kassay::cli {

int verify(CommandLine& line) {
  KernelOptions options(line);
  std::string junit;
  line.output("--junit", junit, "Write JUnit XML to this file")
      .flag("--stop-at-failure", options.selection.stops_at_failure, "End at the first failure")
      .parse();

  if (options.backend) one_backend(options.backend);
  const std::vector<Check> checks =
      kassay::verify(selection_on(options.selection, options.backend), options.failures);
  write_json(options.json, checks_json(checks, options.selection.seed, was_stopped()));
  if (!junit.empty()) write_text(junit, junit_xml(checks, was_stopped()));
  line.print(describe_problems(checks) + describe_counts(checks) + tally(checks).line() + '\n');
  return exit_status(tally(checks), options.backend);
}

}  // namespace kassay::cli
