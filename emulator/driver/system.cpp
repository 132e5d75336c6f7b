#include "emulator/driver/system.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace kassay::emulator {
namespace {

[[noreturn]] void fail(const std::string& what, int code = errno) {
  throw std::system_error(code, std::generic_category(), "cannot " + what);
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path);
  if (!file) fail("read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

void write_file(const std::filesystem::path& path, std::string_view text) {
  if (!(std::ofstream(path) << text << std::flush)) fail("write " + path.string());
}

void run(const Words& command, const std::filesystem::path& output) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!output.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0666);
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail("run " + command[0], error);
  int status = 0;
  if (waitpid(child, &status, 0) < 0) fail("wait for " + command[0]);
  if (WIFSIGNALED(status)) {
    throw std::runtime_error(command[0] + " ended with signal " + std::to_string(WTERMSIG(status)));
  }
  if (status != 0) throw ToolFailure{WEXITSTATUS(status)};
}

Scratch::Scratch() : folder_(std::filesystem::temp_directory_path() / "kassay-nvcc-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) fail("make " + folder_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

}  // namespace kassay::emulator
