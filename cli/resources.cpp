#include "bench/report/resources.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "harness/core/compiled_kernels.hpp"
#include "harness/verify/results.hpp"
#include "harness/verify/verify.hpp"

namespace kassay::cli {

int resources(const Options& options) {
  if (compiled_kernels().empty()) {
    throw Unavailable("resources come from nvcc, and kassay was built without the CUDA toolkit");
  }
  const Selection selection = options.on(Backend::emulated);
  const std::vector<Check> checks = kassay::verify(selection, options.failures);
  const int status = exit_status(tally(checks), Backend::emulated);
  const Json json = resources_json(checks, selection.patterns.empty() && selection.variant.empty());
  write_json(options.json, json);
  fmt::print(options.text(), "{}\n{}{}\n", describe_resources(json), describe_problems(checks),
             tally(checks).line());
  return status;
}

}  // namespace kassay::cli
