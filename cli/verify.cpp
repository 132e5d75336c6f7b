#include "harness/verify/verify.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "harness/support/files.hpp"
#include "harness/verify/results.hpp"

namespace kassay::cli {

int verify(const Options& options) {
  const std::vector<Check> checks = kassay::verify(options.on_named_or_all(), options.failures);
  write_json(options.json, checks_json(checks, options.selection.seed, was_stopped()));
  if (!options.junit.empty()) write_text(options.junit, junit_xml(checks, was_stopped()));
  fmt::print(options.text(), "{}{}{}\n", describe_problems(checks), describe_counts(checks),
             tally(checks).line());
  return exit_status(tally(checks), options.backend);
}

}  // namespace kassay::cli
