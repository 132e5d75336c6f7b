#include "harness/verify/verify.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "harness/support/files.hpp"
#include "harness/verify/reach.hpp"
#include "harness/verify/results.hpp"

namespace kassay::cli {

int verify(CommandLine& line) {
  KernelOptions options(line);
  std::string junit, lcov, accepted;
  line.output("--junit", junit, "Write JUnit XML to this file")
      .output("--lcov", lcov, "Write the lines of device code that were reached to this file")
      .input("--accept", accepted, "Accept the emulator's findings that this file lists")
      .flag("--stop-at-failure", options.selection.stops_at_failure, "End at the first failure")
      .parse();

  accept_findings(accepted);
  if (options.backend) one_backend(options.backend);
  const std::vector<Check> checks =
      kassay::verify(selection_on(options.selection, options.backend), options.failures);
  Json json = checks_json(checks, options.selection.seed, was_stopped());
  json.update(reach_json());
  write_json(options.json, json);
  if (!lcov.empty()) write_text(lcov, lcov_text());
  if (!junit.empty()) write_text(junit, junit_xml(checks, was_stopped()));
  line.print(describe_problems(checks) + describe_acceptances() + describe_unreached() +
             describe_counts(checks) + tally(checks).line() + '\n');
  return exit_status(tally(checks), options.backend);
}

}  // namespace kassay::cli
