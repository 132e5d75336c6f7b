// The command line. It is the only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>

#include "bench/cli/commands.hpp"
#include "bench/harness/build_info.hpp"
#include "bench/harness/errors.hpp"
#include "bench/harness/files.hpp"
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

  Command& steps() {
    app_.add_option("--steps", options_.steps, "Run this many steps, not the deck's")
        ->check(CLI::Range(Index{0}, Index{1} << 40));
    return *this;
  }

  Command& seconds() {
    app_.add_option("--seconds", options_.seconds_per_point, "How long to sample each point")
        ->check(CLI::Range(0.0, 3600.0));
    return *this;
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

  /// What verify and bench share.
  Command& selection() {
    return patterns()
        .option("--case", options_.selection.case_paths, "Use these case files, or folders of them")
        .backend()
        .variant()
        .axes()
        .threads()
        .option("--seed", options_.selection.seed, "The seed of generated inputs")
        .option("--failures", options_.failures, "The folder in which failing inputs are saved")
        .json();
  }

  void runs(int (*command)(const Options&), int& status) {
    app_.final_callback([command, &status, &options = options_] {
      for (const std::string& path : {options.json, options.junit, options.state_out}) {
        if (ranks::world().rank == 0) require_writable(path);
      }
      status = command(options);
    });
  }

 private:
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
      .seconds()
      .runs(bench, status);
  command("step", "Run and time the particle-in-cell step of a deck, under mpirun too")
      .required("DECK", options.input, "A deck")
      .steps()
      .backend()
      .variant()
      .threads()
      .flag("--verify", options.verify, "First compare a few steps with the reference")
      .option("--state-out", options.state_out, "Write the final state to this file")
      .json()
      .runs(step, status);
  command("suite", "Verify everything, sweep the kernels, time the step and save the results")
      .option("--out", options.out, "The folder for the results (default: kassay-results)")
      .backend()
      .flag("--full", options.full, "Sweep every size, for longer, and time more decks")
      .runs(suite, status);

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
