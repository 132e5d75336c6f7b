// `profile` starts a profiler on this program with `--tool none`, which does the work itself.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "bench/step/shipped_decks.hpp"
#include "bench/timing/sweep.hpp"
#include "bench/tuning/tuning_file.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "harness/core/build_info.hpp"
#include "harness/core/process/guard.hpp"
#include "harness/support/text.hpp"
#include "harness/verify/results.hpp"
#include "simulation/simulation.hpp"

namespace kassay::cli {
namespace {

constexpr auto range_name = "profile";

struct ProfileOptions {
  explicit ProfileOptions(CommandLine& line) {
    line.input("KERNEL_OR_DECK", input, "A pattern that matches one kernel, or a deck")
        .choice("--tool", {"nsys", "ncu", "none"}, tool,
                "By default ncu for a kernel on a GPU, and otherwise nsys")
        .output("--out", out, "The profiler's report (default: kassay-profile)")
        .flag("--print", print, "Only print the command");
    add_cases(line, selection);
    add_backend(line, backend);
    add_variant(line, selection.variant);
    add_axes(line, selection);
    add_threads(line, selection.threads);
    add_seed(line, selection);
    add_table(line, table);
    line.number("--launches", launches, 1, 1000000, "How often to run the kernel (default: 3)")
        .number("--steps", steps, Index{0}, most_steps, "How many steps to profile (default: 3)")
        .number("--at", at, Index{0}, most_steps, "The first of them (default: 2)")
        .parse();
    if (input.empty() && selection.case_paths.empty())
      throw InputError("profile needs a kernel, a deck or --case");
    for (const std::string name : is_deck()
                                      ? std::vector{"--case", "--axis", "--seed", "--launches"}
                                      : std::vector{"--steps", "--at"}) {
      if (line.was_given(name))
        throw InputError(
            name + (is_deck() ? " is for a kernel, not a deck" : " is for a deck, not a kernel"));
    }
  }

  bool is_deck() const { return simulation::names_deck(input); }

  std::string input, tool, out, table;
  Selection selection;
  std::optional<Backend> backend;
  std::optional<Index> launches, steps, at;
  bool print = false;
};

/// The largest problem that the options leave, in the default variant and with its own defaults.
Row row_to_profile(const ProfileOptions& options, Backend backend) {
  Selection selection = options.selection;
  if (!options.input.empty()) selection.patterns = {options.input};
  selection = at_one_thread_count(selection, backend);
  SweepPlan plan = plan_sweep(selection);
  if (plan.rows.empty()) throw InputError("nothing in the selection could run");
  const Row last = plan.rows.back();
  if (plan.rows.front().kernel != last.kernel) {
    throw InputError(fmt::format("profile runs one kernel, not both {} and {}",
                                 plan.rows.front().kernel->name, last.kernel->name));
  }
  std::erase_if(plan.rows, [&](const Row& row) { return row.input() != last.input(); });
  const auto table = options.table.empty() ? nullptr : read_tuning_table(options.table, backend);
  keep_tuned(plan, table.get(), selection);
  return plan.rows.back();
}

int run_kernel(const ProfileOptions& options, Backend backend) {
  const Row row = row_to_profile(options, backend);
  const Case problem = row.load(options.selection.seed);
  const Index launches = options.launches.value_or(3);
  Judge judge(problem, options.selection.seed);
  const Check check = check_in_task(row.unchecked(), [&] {
    Check first = judge.check(*row.variant, row.config);
    if (!first.is_right()) return first;
    Trial trial(problem, *row.variant, row.config);
    // With no time limit, since a profiler may replay each launch many times.
    guard(suspect_of(*row.kernel, *row.variant), 0, [&] {
      trial.run();  // To warm up.
      trial.device().synchronize();
      const nvtx::Range range{nvtx::Name(range_name)};
      for (Index launch = 0; launch < launches; ++launch) {
        trial.restore_inputs();
        trial.run();
      }
      trial.device().synchronize();
    });
    return first;
  });
  fmt::print("{}", describe_problems({check}));
  if (check.is_right()) fmt::print("Ran {} {} times.\n", row.name(), launches);
  return exit_status(tally({check}), backend);
}

int run_deck(const ProfileOptions& options, Backend backend) {
  simulation::RunSettings settings =
      run_settings(backend, options.selection.variant, options.selection.threads, options.table);
  settings.graph = false;  // A graph's ranges would show its capture, during which nothing runs.
  const Activity activity(Blame::code_under_test, "the step");
  simulation::Simulation simulation(simulation::find_deck(options.input), settings);
  const auto advance = [&](Index steps) {
    for (Index step = 0; step < steps; ++step) {
      simulation.step();
      simulation.domain().stages.take();
    }
  };
  const Index warm_up = options.at.value_or(2), steps = options.steps.value_or(3);
  advance(warm_up);
  {
    const nvtx::Range range{nvtx::Name(range_name)};
    advance(steps);
  }
  fmt::print("Ran {} steps, after {} to warm up.\n", steps, warm_up);
  return 0;
}

/// This command line again, with nothing in it about the profiler.
std::vector<std::string> own_words(const ProfileOptions& options) {
  std::vector<std::string> words{std::filesystem::canonical("/proc/self/exe"), "profile"};
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {name, value});
  };
  const auto add_number = [&](const char* name, std::optional<Index> value) {
    add(name, value ? std::to_string(*value) : "");
  };
  if (!options.input.empty()) words.push_back(options.input);
  add("--tool", "none");
  add("--backend", options.backend ? name_of(*options.backend) : "");
  add("--variant", options.selection.variant);
  add("--table", options.table);
  add_number("--threads", options.selection.threads);
  add_number("--steps", options.steps);
  add_number("--at", options.at);
  for (const std::string& path : options.selection.case_paths) add("--case", path);
  for (const auto& [name, values] : options.selection.pins) {
    add("--axis", fmt::format("{}={}", name, fmt::join(values, ",")));
  }
  if (options.selection.seed != Selection().seed)
    add("--seed", std::to_string(options.selection.seed));
  add_number("--launches", options.launches);
  return words;
}

/// The two tools name a range in opposite orders, and ncu needs a slash for a push/pop range.
std::string command_for(const std::string& tool, const ProfileOptions& options) {
  const std::string range = range_name;
  std::vector<std::string> words =
      tool == "ncu"
          ? std::vector<std::string>{"ncu", "--nvtx", "--nvtx-include", "kassay@" + range + "/",
                                     "--set", "full",
                                     // It would lock the clocks of a device that others may share.
                                     "--clock-control", "none",
                                     // The kernels run in a worker process.
                                     "--target-processes", "all", "--force-overwrite", "--export"}
          : std::vector<std::string>{"nsys", "profile", "--trace=cuda,nvtx",
                                     // Sampling the CPU can hang nsys on a virtual machine.
                                     "--sample=none", "--cpuctxsw=none", "--capture-range=nvtx",
                                     "--nvtx-capture=" + range + "@kassay",
                                     "--capture-range-end=stop", "--force-overwrite=true",
                                     "--output"};
  words.push_back(options.out.empty() ? "kassay-profile" : options.out);
  std::ranges::copy(own_words(options), std::back_inserter(words));
  std::ranges::transform(words, words.begin(), shell_quoted);
  return fmt::format("{}", fmt::join(words, " "));
}

/// Shows the command's output as it comes, and gives kassay's exit status.
int run_tool(const std::string& command) {
  // A profiler's own status does not tell its failures from those of the program.
  std::string status_file = std::filesystem::temp_directory_path() / "kassay-status-XXXXXX";
  if (close(mkstemp(status_file.data())) != 0)
    throw EnvironmentError("cannot write " + status_file);
  setenv(status_file_variable, status_file.c_str(), 1);
  std::FILE* output = popen((command + " 2>&1").c_str(), "r");
  if (!output) throw EnvironmentError("cannot start " + command);
  std::string said;
  for (std::array<char, 4096> line{}; std::fgets(line.data(), line.size(), output);) {
    std::fputs(line.data(), stdout);
    said += line.data();
  }
  const bool tool_failed = pclose(output) != 0;
  int status = 0;
  std::ifstream(status_file) >> status;
  std::filesystem::remove(status_file);
  if (status != 0 || !tool_failed) return status;
  throw EnvironmentError(
      said.find("ERR_NVGPUCTRPERM") == std::string::npos
          ? "the profiler failed; its messages are above"
          : "the driver keeps this GPU's performance counters for administrators "
            "(ERR_NVGPUCTRPERM). One of them can load it with "
            "NVreg_RestrictProfilingToAdminUsers=0, or give a container CAP_SYS_ADMIN; kassay "
            "changes no setting. `kassay bench` and `kassay profile --tool nsys` need no counters");
}

}  // namespace

int profile(CommandLine& line) {
  ProfileOptions options(line);
  const bool of_deck = options.is_deck();
  if (options.tool == "none") {
    const Backend backend = timed_backend(options.backend);
    return of_deck ? run_deck(options, backend) : run_kernel(options, backend);
  }

  // Mistakes are reported before any profiler starts. A printed command may be for another machine.
  const bool for_elsewhere = options.print && options.backend == Backend::cuda;
  const Backend backend = for_elsewhere ? Backend::emulated : timed_backend(options.backend);
  if (of_deck) {
    simulation::find_deck(options.input);
    simulation::step_variant(backend, options.selection.variant);
  } else if (options.table.empty()) {
    row_to_profile(options, backend);
  }
  const bool on_gpu = for_elsewhere || backend == Backend::cuda;
  const std::string tool = !options.tool.empty() ? options.tool
                           : on_gpu && !of_deck  ? "ncu"
                                                 : "nsys";
  const std::string command = command_for(tool, options);
  if (options.print) {
    fmt::print("{}\n", command);
    return 0;
  }
  if (std::system(("command -v " + tool + " >/dev/null").c_str()) != 0) {
    throw EnvironmentError(tool +
                           " is not on the PATH. --print gives the command to run where it is");
  }
  if (*build_info.cuda_compiler == 0)
    throw Unavailable("profilers need NVTX ranges, and kassay was built without the CUDA toolkit");
  fmt::print(stderr, "{}\n", command);
  return run_tool(command);
}

}  // namespace kassay::cli
