#include "bench/report/resources.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "harness/core/compiled_kernels.hpp"
#include "harness/verify/results.hpp"
#include "harness/verify/verify.hpp"

namespace kassay::cli {

int resources(CommandLine& line) {
  Selection asked;
  std::string json;
  add_patterns(line, asked);
  add_variant(line, asked.variant);
  add_axes(line, asked);
  line.json(json).parse();
  if (compiled_kernels().empty()) {
    throw Unavailable("resources come from nvcc, and kassay was built without the CUDA toolkit");
  }

  const Selection selection = selection_on(asked, Backend::emulated);
  const std::vector<Check> checks = kassay::verify(selection, {.program = line.program()});
  const int status = exit_status(tally(checks), Backend::emulated);
  const std::vector<KernelUse> uses =
      kernel_uses(checks, selection.patterns.empty() && selection.variant.empty());
  write_json(json, resources_json(uses));
  line.print(describe_resources(uses) + '\n' + describe_problems(checks) + tally(checks).line() +
             '\n');
  return status;
}

}  // namespace kassay::cli
