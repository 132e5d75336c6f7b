// The program is a supervisor, which starts it again as a worker that runs the command.
#include <csignal>
#include <fstream>

#include "cli/commands.hpp"
#include "harness/core/process/supervisor.hpp"
#include "harness/core/process/worker.hpp"
#include "harness/verify/reach.hpp"
#include "kernels/runtime/errors.hpp"
#include "simulation/ranks/launcher.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::cli {
namespace {

struct Error {
  int status;
  std::string message;
};

/// For the exception that is being handled.
Error current_error() {
  try {
    throw;
  } catch (const WrongResult& error) {
    return {1, error.what()};
  } catch (const InputError& error) {
    return {2, error.what()};
  } catch (const std::invalid_argument& error) {
    return {2, error.what()};
  } catch (const Unlaunchable& error) {
    return {2, error.what()};
  } catch (const Unavailable& error) {
    return {3, error.what()};
  } catch (const std::bad_alloc&) {
    return {4, "out of memory"};
  } catch (const std::exception& error) {
    return {4, error.what()};
  }
}

int status_of_workers(char** argv) try { return supervise(argv); } catch (const std::exception&) {
  const auto [status, message] = current_error();
  ranks::print_error(message);
  return status;
}

/// Before the program's static objects are made, since that can run the code under test too.
[[gnu::constructor(101)]] void become_supervisor(int /*argc*/, char** argv) {
  // Debuggers follow one process.
  if (has_supervisor() || std::getenv("KASSAY_ONE_PROCESS") != nullptr) return;
  const int status = status_of_workers(argv);
  if (const char* const file = std::getenv(status_file_variable)) std::ofstream(file) << status;
  std::exit(status);
}

}  // namespace
}  // namespace kassay::cli

int main(int argc, char** argv) try {
  using namespace kassay;
  std::signal(SIGXFSZ, SIG_IGN);  // So that a limit on file sizes is reported like a full disk.
  if (has_supervisor()) join_supervisor();
  ranks::world();
  if (const char* const accepted = std::getenv("KASSAY_ACCEPT")) accept_findings(accepted);
  const int status = cli::run_command({argv, argv + argc});
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw EnvironmentError("cannot write to standard output");
  ranks::finish();
  report_status(status);
  return status;
} catch (const std::exception&) {
  const auto [status, message] = kassay::cli::current_error();
  kassay::report_status(status);
  kassay::ranks::fail(status, message);
  return status;
}
