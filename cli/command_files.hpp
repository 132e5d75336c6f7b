// The files that a command line names.
#pragma once

#include "cli/commands.hpp"

namespace kassay::cli {

/// Under any spelling, and whether or not it exists yet. "-" is standard output.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

struct CommandFiles {
  std::vector<std::filesystem::path> inputs, outputs;
};

/// With the files that the command reads from the folders that it is given.
CommandFiles files_of(int (*command)(const Options&), const Options& options);

/// Fails now, not after a long run, if an output cannot be written. Throws InputError if one is
/// also an input or another output, under any spelling.
void require_safe_outputs(const CommandFiles& files);

}  // namespace kassay::cli
