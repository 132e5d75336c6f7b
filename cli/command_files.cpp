#include "cli/command_files.hpp"

#include <fmt/format.h>

#include <span>

#include "bench/report/saved_run.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace kassay::cli {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& a, const fs::path& b) {
  if (a == "-" || b == "-") return a == b;
  // A device, such as /dev/null, loses nothing.
  if (fs::is_other(a)) return false;
  return fs::exists(a) && fs::exists(b)
             ? fs::equivalent(a, b)
             : fs::weakly_canonical(fs::absolute(a)) == fs::weakly_canonical(fs::absolute(b));
}

Paths result_files(const std::vector<std::string>& paths) {
  Paths files;
  for (const fs::path path : paths) {
    files.push_back(path);
    for (const char* name : suite_json_files) files.push_back(path / name);
  }
  return files;
}

void require_safe_outputs(const CommandFiles& files) {
  for (auto output = files.outputs.begin(); output != files.outputs.end(); ++output) {
    require_writable(*output);
    const auto require_other = [&](const fs::path& other, const char* role) {
      if (!is_same_file(*output, other)) return;
      throw InputError(fmt::format("the output {} is also the {} {}; give it another path",
                                   output->string(), role, other.string()));
    };
    for (const fs::path& input : files.inputs) {
      if (fs::is_regular_file(input)) require_other(input, "input");
    }
    for (const fs::path& other : std::span(files.outputs.begin(), output))
      require_other(other, "output");
  }
}

}  // namespace kassay::cli
