#include <nlohmann/json.hpp>

#include "bench/timing/counting.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "harness/verify/results.hpp"

namespace kassay::cli {

int count(CommandLine& line) {
  Selection asked;
  std::string json;
  add_patterns(line, asked);
  add_cases(line, asked);
  add_variant(line, asked.variant);
  add_axes(line, asked);
  add_seed(line, asked);
  line.json(json).parse();

  const CountedRun run =
      count_kernels(selection_on(asked, Backend::emulated), {.program = line.program()});
  write_json(json, counts_json(run, asked.seed, was_stopped()));
  const Tally counts = tally(run.checks);
  line.print(describe(run.kernels) + '\n' + describe_problems(run.checks) + counts.line() + '\n');
  return exit_status(counts, Backend::emulated);
}

}  // namespace kassay::cli
