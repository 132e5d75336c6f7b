// The commands of the kassay program. Each declares its options on the command line, parses it,
// and returns its exit status or throws.
#pragma once

#include "cli/command_line.hpp"

namespace kassay::cli {

int info(CommandLine& line);
int list(CommandLine& line);
int verify(CommandLine& line);
int replay(CommandLine& line);
int bench(CommandLine& line);
int step(CommandLine& line);
int suite(CommandLine& line);
int resources(CommandLine& line);
int tune(CommandLine& line);
int compare(CommandLine& line);
int turns(CommandLine& line);
int count(CommandLine& line);
int report(CommandLine& line);
int profile(CommandLine& line);

/// Runs the command that the words name.
int run_command(const std::vector<std::string>& words);

/// Names the file in which a kassay under a profiler leaves its exit status.
inline constexpr auto status_file_variable = "KASSAY_STATUS_FILE";

}  // namespace kassay::cli
