#include "cli/commands.hpp"

#include <algorithm>

namespace kassay::cli {
namespace {

const std::vector<Command> commands{
    {.name = "info",
     .summary = "Show the back ends, devices and libraries",
     .example = "info --json -",
     .run = info,
     .runs_on_ranks = true},
    {.name = "list",
     .summary = "List the kernels and their variants",
     .example = "list gather",
     .run = list},
    {.name = "verify",
     .summary = "Check kernels against their references or case files",
     .example = "verify particles.gather --backend emulated --junit checks.xml",
     .run = verify},
    {.name = "replay",
     .summary = "Run one input, and write a case with the results",
     .example = "replay case.h5 --backend reference --out expected.h5",
     .run = replay},
    {.name = "bench",
     .summary = "Verify and time kernels over sizes and tuning values",
     .example = "bench array.copy --axis N=1e5,1e6 --json copy.json",
     .run = bench},
    {.name = "step",
     .summary = "Run and time the particle-in-cell step of a deck, under mpirun too",
     .example = "step lwfa --steps 20 --verify",
     .run = step,
     .runs_on_ranks = true},
    {.name = "suite",
     .summary = "Verify everything, time the step and the kernels, and write a report",
     .example = "suite --out results",
     .run = suite},
    {.name = "resources",
     .summary = "Show each CUDA kernel's registers, spills and occupancy, with no GPU",
     .example = "resources array.copy",
     .run = resources},
    {.name = "count",
     .summary = "Count each CUDA kernel's sectors, bank conflicts and atomics, with no GPU",
     .example = "count stencil.jacobi --json counts.json",
     .run = count},
    {.name = "tune",
     .summary = "Find the fastest variant and tuning values, and save a table",
     .example = "tune stencil.jacobi --axis n=512 --axis m=512 --out table.json",
     .run = tune},
    {.name = "compare",
     .summary = "Say what is faster, slower or the same in a new program or run",
     .example = "compare --run kassay kassay array.copy --axis N=1e5",
     .run = compare},
    {.name = "turns",
     .summary = "Take the turns that `compare --run` gives on standard input",
     .example = "turns array.copy --check",
     .run = turns,
     .is_listed = false},
    {.name = "report",
     .summary = "Write results as one HTML page",
     .example = "report old.json new.json --out report.html",
     .run = report},
    {.name = "profile",
     .summary = "Run one kernel, or a few steps, under nsys or ncu",
     .example = "profile lwfa --tool nsys --print",
     .run = profile,
     .runs_on_ranks = true},
};

}  // namespace

int run_command(const std::vector<std::string>& words) {
  const auto named = std::ranges::find(commands, words.size() > 1 ? words[1] : "", &Command::name);
  try {
    if (named == commands.end()) answer_without_command(commands, words);
    CommandLine line(*named, words);
    return named->run(line);
  } catch (const Answered&) {
    return 0;
  }
}

}  // namespace kassay::cli
