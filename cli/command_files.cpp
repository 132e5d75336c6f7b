#include "cli/command_files.hpp"

#include <fmt/format.h>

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

CommandFiles files_of(int (*command)(const Options&), const Options& options) {
  CommandFiles files{
      find_case_files(options.selection.case_paths),
      {options.json, options.junit, options.csv, options.markdown_out, options.state_out}};
  if (command != suite) files.outputs.emplace_back(options.out);
  files.inputs.insert(files.inputs.end(), {options.input, options.table, options.deck});
  for (const fs::path input : options.inputs) {
    if (fs::is_directory(input)) {
      for (const char* name : {"verify.json", "resources.json", "bench.json", "step.json"})
        files.inputs.push_back(input / name);
    } else if (command != tune || !is_same_file(input, options.out)) {
      // tune reads its own output first, so a table can be merged into.
      files.inputs.push_back(input);
    }
  }
  std::erase_if(files.inputs, [](const fs::path& path) { return !fs::is_regular_file(path); });
  std::erase(files.outputs, fs::path());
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
    for (const fs::path& input : files.inputs) require_other(input, "input");
    for (const fs::path& other : std::span(files.outputs.begin(), output))
      require_other(other, "output");
  }
}

}  // namespace kassay::cli
