// The files that a command line names.
#pragma once

#include <filesystem>
#include <vector>

namespace kassay::cli {

using Paths = std::vector<std::filesystem::path>;

/// Under any spelling, and whether or not it exists yet. "-" is standard output.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// The files themselves, and for a folder those that a suite writes in it.
Paths result_files(const std::vector<std::string>& paths);

struct CommandFiles {
  Paths inputs, outputs;
};

/// Fails now, not after a long run, if an output cannot be written. Throws InputError if one is
/// also an input or another output, under any spelling.
void require_safe_outputs(const CommandFiles& files);

}  // namespace kassay::cli
