// nvcc's command line.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "emulator/driver/system.hpp"

namespace kassay::emulator {

enum class Goal { preprocess, object, device_link, archive, program, run, version, help };

struct Input {
  std::string word;  ///< A file, or an option for the linker, whose place among the files matters.
  bool is_file = true;
};

struct Options {
  Goal goal = Goal::program;
  std::vector<Input> inputs;
  std::filesystem::path output, output_folder;
  std::string language;  ///< Of every source. If empty, each one's ending tells.
  std::string compiler = "g++";
  std::string launcher;  ///< Such as ccache.
  std::string standard = "c++17";
  std::vector<int> architectures;
  Words preprocessor, host, device, run_arguments;
  Words cuda_macros;   ///< Only for CUDA sources.
  Words dependencies;  ///< Such as -MD and -MT.
  std::filesystem::path dependency_file;
  bool is_relocatable = false, links_runtime = true, notes_coverage = false;
  bool is_verbose = false, is_dry_run = false;

  /// What an sm_90 device would run: the newest that it can. Such as 80.
  int architecture() const;
};

/// Splits at blanks, as a shell would.
Words split_words(std::string_view text);

/// Throws std::runtime_error, which names the option that it cannot honour.
Options parse_options(const Words& words);

}  // namespace kassay::emulator
