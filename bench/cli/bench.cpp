#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/cli/commands.hpp"
#include "bench/harness/errors.hpp"
#include "bench/harness/results.hpp"
#include "bench/harness/sweep.hpp"

namespace kassay::cli {

int bench(const Options& options) {
  const Backend backend = options.one_backend();
  if (backend == Backend::emulated) {
    throw InputError("the emulated back end is never timed: its speed says nothing of a GPU's");
  }
  Sweep sweep(options.on(backend),
              {.seconds_per_point = options.seconds_per_point, .failure_folder = options.failures});
  const std::string rows = sweep.run();
  const std::vector<Check> checks = sweep.checks();
  fmt::print(options.text(), "{} on {}, warm cache\n{}\n{}{}\n", name_of(backend),
             device_of(backend).describe().name, sweep_table(sweep.measurements()),
             describe_problems(checks), tally(checks).line());
  const int status = exit_status(checks);
  write_json(options.json, sweep_json(rows, backend, options.selection.seed));
  return status;
}

}  // namespace kassay::cli
