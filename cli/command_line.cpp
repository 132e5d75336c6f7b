// The command line. It is the only file that includes CLI11, which is slow to compile.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/command_files.hpp"
#include "cli/commands.hpp"
#include "harness/core/build_info.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::cli {

/// kassay_add_program defines it.
[[gnu::weak]] void is_users_program();

namespace {

/// CLI11 would read 010 as octal.
std::string decimal(std::string text) {
  if (text.empty() || text.find_first_not_of("0123456789") != std::string::npos)
    throw CLI::ValidationError(text + " is not valid; expected a whole number, in digits alone");
  return text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
}

/// The shell leaves a ~ alone in quotes, and after the = of an option.
std::string with_home(std::string path) {
  if (path != "~" && !path.starts_with("~/")) return path;
  const char* const home = std::getenv("HOME");
  if (home == nullptr) throw CLI::ValidationError(path + " starts with ~, but HOME is not set");
  return path.replace(0, 1, home);
}

std::vector<std::string> own_kernels() {
  std::vector<std::string> names = added_kernels();
  if (names.empty() && is_users_program != nullptr) {
    throw InputError(
        "this program registers no kernel or variant of its own: is the file with its Registration "
        "among its sources? The pattern '*' selects kassay's");
  }
  return names;
}

/// Declares one command and its options.
class Command {
 public:
  Command(CLI::App& program, Options& options, const std::string& name, const std::string& help)
      : app_(*program.add_subcommand(name, help)), options_(options) {}

  template <class T>
  Command& option(const std::string& name, T& value, const std::string& help) {
    app_.add_option(name, value, help);
    return *this;
  }
  template <class T>
  Command& path(const std::string& name, T& value, const std::string& help) {
    // An empty one, as from a variable that is not set, would count as none.
    const auto check = [](const std::string& text) { return text.empty() ? "it is empty" : ""; };
    app_.add_option(name, value, help)->transform(with_home)->check(check);
    return *this;
  }
  Command& required(const std::string& name, std::string& value, const std::string& help) {
    path(name, value, help).app_.get_option(name)->required();
    return *this;
  }
  Command& flag(const std::string& name, bool& value, const std::string& help) {
    app_.add_flag(name, value, help);
    return *this;
  }

  template <class T, class Number>
  Command& number(const std::string& name, T& value, Number least, Number most,
                  const std::string& help) {
    // Unlike CLI::Range, this refuses NaN.
    const auto check = [=](const std::string& text) {
      const double given = std::strtod(text.c_str(), nullptr);
      if (given >= static_cast<double>(least) && given <= static_cast<double>(most))
        return std::string();
      return fmt::format("{} is not from {} to {}", text, least, most);
    };
    CLI::Option* const option = app_.add_option(name, value, help)->check(check);
    if (std::is_integral_v<Number>) option->transform(decimal);
    return *this;
  }
  Command& choice(const std::string& name, std::string& value,
                  const std::vector<std::string>& choices, const std::string& help) {
    app_.add_option(name, value, help)->check(CLI::IsMember(choices));
    return *this;
  }
  Command& files(const std::string& name, int least, int most, const std::string& help) {
    path(name, options_.inputs, help).app_.get_option(name)->required()->expected(least, most);
    return *this;
  }
  Command& needs(const std::string& option, const std::string& other) {
    app_.get_option(option)->needs(other);
    return *this;
  }

  Command& patterns() {
    return about_kernels().option("PATTERN", options_.selection.patterns,
                                  "Kernel names, in which * is any text");
  }
  Command& json() {
    return path("--json", options_.json, "Write JSON to this file, or - for standard output");
  }
  Command& variant() {
    return option("--variant", options_.selection.variant, "Only this variant");
  }

  Command& backend() {
    std::vector<std::string> names(all_backends.size());
    std::ranges::transform(all_backends, names.begin(), [](Backend each) { return name_of(each); });
    const auto choose = [&options = options_](const std::string& name) {
      for (const Backend backend : all_backends) {
        if (name_of(backend) == name) options.backend = backend;
      }
    };
    app_.add_option_function<std::string>("--backend", choose, "Where to run")
        ->check(CLI::IsMember(names));
    return *this;
  }

  Command& threads() {
    const auto pin = [&options = options_](int count) {
      options.threads = count;
      options.selection.pin("threads=" + std::to_string(count));
    };
    app_.add_option_function<int>("--threads", pin, "Threads on the cpu back end")
        ->transform(decimal)
        ->check(CLI::Range(1, 1024));
    return *this;
  }

  Command& steps(const std::string& help) {
    return number("--steps", options_.steps, Index{0}, most_steps, help);
  }
  Command& at(const std::string& help) {
    return number("--at", options_.at, Index{0}, most_steps, help);
  }
  Command& table() { return path("--table", options_.table, "Use this table from `kassay tune`"); }
  Command& cases() {
    return path("--case", options_.selection.case_paths,
                "Use these case files, or folders of them");
  }
  Command& seed() {
    return number("--seed", options_.selection.seed, std::uint64_t{0}, UINT64_MAX,
                  "The seed of generated inputs");
  }

  /// What bench and tune share.
  Command& timing(const std::vector<std::string>& caches) {
    return number("--seconds", options_.seconds_per_point, 0.0, 3600.0,
                  "The most time for sampling a point")
        .number("--rounds", options_.rounds, 1, 1000, "How many times each point is set up anew")
        .choice("--cache", options_.cache, caches,
                "The state of the cache (default: " + caches[0] + ")");
  }

  Command& axes() {
    const auto pin = [&options = options_](const std::vector<std::string>& pins) {
      for (const std::string& text : pins) options.selection.pin(text);
    };
    app_.add_option_function<std::vector<std::string>>("--axis", pin,
                                                       "Pin a size or tuning value: NAME=V,V...")
        ->allow_extra_args(false);
    return *this;
  }

  /// What verify, bench and tune share.
  Command& selection() {
    return patterns()
        .cases()
        .backend()
        .variant()
        .axes()
        .threads()
        .seed()
        .path("--failures", options_.failures, "The folder in which failing inputs are saved")
        .json();
  }

  /// A program with kernels of its own is about those, unless it is told otherwise.
  Command& about_kernels() {
    is_about_kernels_ = true;
    return *this;
  }
  Command& on_ranks() {
    runs_on_ranks_ = true;
    return *this;
  }

  void runs(int (*command)(const Options&), int& status) {
    app_.final_callback([*this, command, &status] {
      if (ranks::world().size > 1 && !runs_on_ranks_) {
        throw InputError(app_.get_name() +
                         " runs as one process: on several ranks, each would write the same files");
      }
      if (command == tune && options_.out.empty()) options_.out = default_table(options_.shard);
      if (ranks::world().rank == 0) require_safe_outputs(files_of(command, options_));
      Selection& selection = options_.selection;
      if (is_about_kernels_ && selection.patterns.empty() && selection.case_paths.empty())
        selection.patterns = own_kernels();
      status = command(options_);
    });
  }

 private:
  static constexpr Index most_steps = Index{1} << 40;

  CLI::App& app_;
  Options& options_;
  bool is_about_kernels_ = false, runs_on_ranks_ = false;
};

}  // namespace

int run_command_line(int argc, char** argv) {
  CLI::App program("Proves GPU kernels right, then measures how fast they are.", "kassay");
  program.set_version_flag("--version", std::string(build_info.version));
  program.require_subcommand(1);
  Options options;
  int status = 0;
  const auto command = [&](const std::string& name, const std::string& help) {
    return Command(program, options, name, help);
  };

  command("info", "Show the back ends, devices and libraries").json().on_ranks().runs(info, status);
  command("list", "List the kernels and their variants")
      .patterns()
      .flag("--markdown", options.markdown, "Describe each kernel in full")
      .json()
      .runs(list, status);
  command("verify", "Check kernels against their references or case files")
      .selection()
      .path("--junit", options.junit, "Write JUnit XML to this file")
      .flag("--stop-at-failure", options.selection.stops_at_failure, "End at the first failure")
      .runs(verify, status);
  command("replay", "Run a case's inputs, and write a case with the results")
      .required("CASE", options.input, "A case file")
      .required("--out", options.out, "The case file to write")
      .backend()
      .variant()
      .axes()
      .threads()
      .runs(replay, status);
  command("bench", "Verify and time kernels over sizes and tuning values")
      .selection()
      .timing({"both", "cold", "warm"})
      .table()
      .path("--csv", options.csv, "Write CSV to this file")
      .runs(bench, status);
  command("step", "Run and time the particle-in-cell step of a deck, under mpirun too")
      .required("DECK", options.input, "A deck")
      .steps("Run this many steps, not the deck's")
      .backend()
      .variant()
      .threads()
      .flag("--verify", options.verify, "First compare a few steps with the reference")
      .path("--state-out", options.state_out, "Write the final state to this file")
      .table()
      .choice("--graph", options.graph, {"both", "on", "off"},
              "Whether a GPU gets steps as CUDA graphs (default: both)")
      .option("--capture", options.capture, "Save this kernel's live inputs as a case file")
      .at("The step to capture, from 0")
      .path("--out", options.out, "That file (default: KERNEL.stepN.h5)")
      .needs("--at", "--capture")
      .needs("--out", "--capture")
      .json()
      .on_ranks()
      .runs(step, status);
  command("suite", "Verify everything, sweep the kernels, time the step and save the results")
      .path("--out", options.out, "The folder for the results (default: kassay-results)")
      .backend()
      .flag("--full", options.full, "Sweep every size, for longer, and time more decks")
      .about_kernels()
      .runs(suite, status);
  command("resources", "Show each CUDA kernel's registers, spills and occupancy, with no GPU")
      .patterns()
      .variant()
      .axes()
      .json()
      .runs(resources, status);
  command("tune", "Find the fastest variant and tuning values for each problem, and save a table")
      .selection()
      .timing({"warm", "cold"})
      .path("--out", options.out,
            "The table, which is resumed (default: kassay-tuning[.I-of-N].json)")
      .option("--shard", options.shard, "I/N: do only the I-th of N parts")
      .path("--merge", options.inputs, "Join these tables, and search nothing")
      .path("--deck", options.deck, "The deck on which to measure the gain (default: lwfa)")
      .runs(tune, status);
  command("compare", "Say what is faster, slower or the same in a new run")
      .files("OLD_AND_NEW", 2, 2, "The JSON of bench, step or resources, or folders from suite")
      .number("--threshold", options.threshold_percent, 0.0, 1e6,
              "The least change that counts, in percent (default: 10)")
      .flag("--allow-gone", options.allow_gone, "Let rows of the old run be missing from the new")
      .path("--markdown", options.markdown_out, "Write Markdown to this file")
      .json()
      .runs(compare, status);
  command("report", "Write results as one HTML page")
      .files("RESULTS", 1, -1, "JSON files, or folders from suite")
      .required("--out", options.out, "The page to write")
      .runs(report, status);
  command("profile", "Run one kernel, or a few steps, under nsys or ncu")
      .path("KERNEL_OR_DECK", options.input, "A pattern that matches one kernel, or a deck")
      .choice("--tool", options.tool, {"nsys", "ncu", "none"},
              "By default ncu for a kernel on a GPU, and otherwise nsys")
      .path("--out", options.out, "The profiler's report (default: kassay-profile)")
      .flag("--print", options.print, "Only print the command")
      .cases()
      .backend()
      .variant()
      .axes()
      .threads()
      .seed()
      .table()
      .number("--launches", options.launches, 1, 1000000,
              "How often to run the kernel (default: 3)")
      .steps("How many steps to profile (default: 3)")
      .at("The first of them (default: 2)")
      .on_ranks()
      .runs(profile, status);

  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return program.exit(error);
    throw InputError(error.what() + std::string("; --help shows the usage"));
  }
  return status;
}

}  // namespace kassay::cli
