#include "bench/turns/program.hpp"
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>
#include "harness/core/process/channel.hpp"
#include "harness/support/errors.hpp"

namespace kassay {

RunningProgram::RunningProgram(std::string program, const std::vector<std::string>& arguments)
    : name_(std::move(program)) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot start " + name_);
  std::vector<char*> words{name_.data()};
  for (const std::string& word : arguments) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  // It is to have a supervisor of its own.
  std::vector<char*> variables;
  for (char** each = environ; *each != nullptr; ++each) {
    if (!std::string_view(*each).starts_with(channel_variable)) variables.push_back(*each);
  }
  variables.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  // As the name of a file, it need not start with ./ to be found here.
  const auto spawn = std::filesystem::is_regular_file(name_) ? posix_spawn : posix_spawnp;
  const int error =
      spawn(&process_, name_.c_str(), &actions, nullptr, words.data(), variables.data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  socket_ = ends[0];
  if (error == 0) return;
  close(socket_);
  throw InputError(
      fmt::format("cannot run {}: {}; expected kassay, or a program from kassay_add_program", name_,
                  std::strerror(error)));
}

nlohmann::json RunningProgram::answer() {
  if (std::optional<nlohmann::json> message = receive_line(socket_)) return *message;
  const int status = end();
  throw ProgramEnded(fmt::format("{} ended with status {}", name_, status), status);
}

int RunningProgram::end() {
  if (socket_ < 0) return 0;
  close(std::exchange(socket_, -1));
  int how = 0;
  waitpid(process_, &how, 0);
  return WIFSIGNALED(how) ? 128 + WTERMSIG(how) : WEXITSTATUS(how);
}

}  // namespace kassay
