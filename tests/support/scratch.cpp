#include "tests/support/scratch.hpp"

#include <sys/wait.h>

#include <fstream>
#include <sstream>

#include "harness/support/text.hpp"

namespace kassay::testing {
namespace {

std::filesystem::path new_folder() {
  std::string pattern = ::testing::TempDir() + "kassay-XXXXXX";
  if (!mkdtemp(pattern.data())) throw std::runtime_error("cannot make " + pattern);
  return pattern;
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

InScratch::InScratch() : folder(new_folder()) {}

InScratch::~InScratch() { std::filesystem::remove_all(folder); }

std::filesystem::path InScratch::write(const std::string& name, const std::string& text) const {
  std::ofstream(folder / name, std::ios::binary) << text;
  return folder / name;
}

// A link spares the commands a path that may need quoting.
Finished InScratch::shell(const std::string& command) const {
  if (!exists(folder / "cases")) create_directory_symlink(case_file(""), folder / "cases");
  const std::string script = "cd " + shell_quoted(folder) +
                             " && PATH=" + shell_quoted(program_folder()) + ":$PATH && (" +
                             command + ") >.out 2>.err </dev/null";
  const int status = std::system(script.c_str());
  return {WEXITSTATUS(status), read_file(folder / ".out"), read_file(folder / ".err")};
}

}  // namespace kassay::testing
