// The command line. It is the only file that includes CLI11, which is slow to compile.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>

#include "bench/cli/commands.hpp"
#include "bench/harness/build_info.hpp"
#include "bench/harness/errors.hpp"
#include "bench/harness/files.hpp"
#include "bench/harness/verify.hpp"
#include "bench/ranks/ranks.hpp"
#include "kernels/runtime/errors.hpp"

namespace kassay::cli {
namespace {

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
  Command& required(const std::string& name, std::string& value, const std::string& help) {
    app_.add_option(name, value, help)->required();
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
    app_.add_option(name, value, help)->check(check);
    return *this;
  }
  Command& choice(const std::string& name, std::string& value,
                  const std::vector<std::string>& choices, const std::string& help) {
    app_.add_option(name, value, help)->check(CLI::IsMember(choices));
    return *this;
  }
  Command& files(const std::string& name, int least, int most, const std::string& help) {
    app_.add_option(name, options_.inputs, help)->required()->expected(least, most);
    return *this;
  }
  Command& needs(const std::string& option, const std::string& other) {
    app_.get_option(option)->needs(other);
    return *this;
  }

  Command& patterns() {
    return option("PATTERN", options_.selection.patterns, "Kernel names, in which * is any text");
  }
  Command& json() {
    return option("--json", options_.json, "Write JSON to this file, or - for standard output");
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
        ->check(CLI::Range(1, 1024));
    return *this;
  }

  Command& steps(const std::string& help) {
    return number("--steps", options_.steps, Index{0}, most_steps, help);
  }
  Command& at(const std::string& help) {
    return number("--at", options_.at, Index{0}, most_steps, help);
  }
  Command& table() {
    return option("--table", options_.table, "Use this table from `kassay tune`");
  }
  Command& cases() {
    return option("--case", options_.selection.case_paths,
                  "Use these case files, or folders of them");
  }
  Command& seed() {
    return option("--seed", options_.selection.seed, "The seed of generated inputs");
  }

  /// What bench and tune share.
  Command& timing(const std::vector<std::string>& caches) {
    return number("--seconds", options_.seconds_per_point, 0, 3600,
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
        .option("--failures", options_.failures, "The folder in which failing inputs are saved")
        .json();
  }

  void runs(int (*command)(const Options&), int& status) {
    app_.final_callback([command, &status, &options = options_] {
      std::vector outputs{options.json, options.junit, options.csv, options.markdown_out,
                          options.state_out};
      if (command != suite) outputs.push_back(options.out);
      if (command == tune && options.out.empty()) options.out = "kassay-tuning.json";
      for (const std::string& path : outputs) {
        if (ranks::world().rank == 0) require_writable(path);
      }
      // A program with kernels of its own is about those, unless it is told otherwise.
      Selection& selection = options.selection;
      if (selection.patterns.empty() && selection.case_paths.empty())
        selection.patterns = added_kernels();
      status = command(options);
    });
  }

 private:
  static constexpr Index most_steps = Index{1} << 40;

  CLI::App& app_;
  Options& options_;
};

int run(int argc, char** argv) {
  CLI::App program("Proves GPU kernels right, then measures how fast they are.", "kassay");
  program.set_version_flag("--version", std::string(build_info.version));
  program.require_subcommand(1);
  Options options;
  int status = 0;
  const auto command = [&](const std::string& name, const std::string& help) {
    return Command(program, options, name, help);
  };

  command("info", "Show the back ends, devices and libraries").json().runs(info, status);
  command("list", "List the kernels and their variants")
      .patterns()
      .flag("--markdown", options.markdown, "Describe each kernel in full")
      .json()
      .runs(list, status);
  command("verify", "Check kernels against their references or case files")
      .selection()
      .option("--junit", options.junit, "Write JUnit XML to this file")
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
      .option("--csv", options.csv, "Write CSV to this file")
      .runs(bench, status);
  command("step", "Run and time the particle-in-cell step of a deck, under mpirun too")
      .required("DECK", options.input, "A deck")
      .steps("Run this many steps, not the deck's")
      .backend()
      .variant()
      .threads()
      .flag("--verify", options.verify, "First compare a few steps with the reference")
      .option("--state-out", options.state_out, "Write the final state to this file")
      .table()
      .choice("--graph", options.graph, {"both", "on", "off"},
              "Whether a GPU gets steps as CUDA graphs (default: both)")
      .option("--capture", options.capture, "Save this kernel's live inputs as a case file")
      .at("The step to capture, from 0")
      .option("--out", options.out, "That file (default: KERNEL.stepN.h5)")
      .needs("--at", "--capture")
      .needs("--out", "--capture")
      .json()
      .runs(step, status);
  command("suite", "Verify everything, sweep the kernels, time the step and save the results")
      .option("--out", options.out, "The folder for the results (default: kassay-results)")
      .backend()
      .flag("--full", options.full, "Sweep every size, for longer, and time more decks")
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
      .option("--out", options.out, "The table, which is resumed (default: kassay-tuning.json)")
      .option("--shard", options.shard, "I/N: do only the I-th of N parts")
      .option("--merge", options.inputs, "Join these tables, and search nothing")
      .option("--deck", options.deck, "The deck on which to measure the gain (default: lwfa)")
      .runs(tune, status);
  command("compare", "Say what is faster, slower or the same in a new run")
      .files("OLD_AND_NEW", 2, 2, "The JSON of bench, step or resources, or folders from suite")
      .number("--threshold", options.threshold_percent, 0, 1000000,
              "The least change that counts, in percent (default: 10)")
      .flag("--allow-gone", options.allow_gone, "Let rows of the old run be missing from the new")
      .option("--markdown", options.markdown_out, "Write Markdown to this file")
      .json()
      .runs(compare, status);
  command("report", "Write results as one HTML page")
      .files("RESULTS", 1, -1, "JSON files, or folders from suite")
      .required("--out", options.out, "The page to write")
      .runs(report, status);
  command("profile", "Run one kernel, or a few steps, under nsys or ncu")
      .option("KERNEL_OR_DECK", options.input, "A pattern that matches one kernel, or a deck")
      .choice("--tool", options.tool, {"nsys", "ncu", "none"},
              "By default ncu for a kernel on a GPU, and otherwise nsys")
      .option("--out", options.out, "The profiler's report (default: kassay-profile)")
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
      .runs(profile, status);

  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return program.exit(error);
    throw InputError(error.what() + std::string("; --help shows the usage"));
  }
  return status;
}

int fail(int status, const std::string& message) {
  ranks::fail(status, message);
  return status;
}

}  // namespace
}  // namespace kassay::cli

int main(int argc, char** argv) {
  using namespace kassay;
  std::signal(SIGXFSZ, SIG_IGN);  // So that a limit on file sizes is reported like a full disk.
  program_name = argv[0];
  try {
    ranks::world();
    const int status = cli::run(argc, argv);
    if (std::fflush(stdout) != 0) throw EnvironmentError("cannot write to standard output");
    ranks::finish();
    return status;
  } catch (const WrongResult& error) {
    return cli::fail(1, error.what());
  } catch (const InputError& error) {
    return cli::fail(2, error.what());
  } catch (const std::invalid_argument& error) {
    return cli::fail(2, error.what());
  } catch (const Unlaunchable& error) {
    return cli::fail(2, error.what());
  } catch (const Unavailable& error) {
    return cli::fail(3, error.what());
  } catch (const std::bad_alloc&) {
    return cli::fail(4, "out of memory");
  } catch (const std::exception& error) {
    const std::optional<std::string> finding = take_finding();
    return finding ? cli::fail(1, *finding) : cli::fail(4, error.what());
  }
}
