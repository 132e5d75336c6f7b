// The steps of a build, each made of calls of g++ and the binary utilities.
#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "emulator/driver/options.hpp"

namespace kassay::emulator {

class Compiler {
 public:
  /// `toolkit` is the folder that holds bin, include and lib64.
  Compiler(const Options& options, std::filesystem::path toolkit)
      : options_(options), toolkit_(std::move(toolkit)) {}

  /// The lines of nvcc's verbose output from which build systems learn about a toolkit.
  std::string describe_toolkit() const;

  bool is_source(const std::filesystem::path& file) const { return !language_of(file).empty(); }

  /// To standard output if `output` is empty.
  void preprocess(const std::string& source, const std::string& output) const;
  void compile(const std::string& source, const std::string& object) const;
  /// The objects of device code need no link of their own, so this one is empty.
  void link_device(const std::string& object) const;
  void archive(const Words& objects, const std::string& library) const;
  void link(const Words& inputs, const std::string& program) const;

 private:
  std::string language_of(const std::filesystem::path& file) const;
  Words source_options(const std::string& language) const;
  Words cuda_options(bool is_device) const;
  Words dependency_options(const std::string& object, const std::string& file) const;
  std::string dependency_file(const std::string& object) const;
  void compile_pass(const std::string& source, const std::string& object, const std::string& stem,
                    bool is_device) const;
  void call(const Words& command) const;

  const Options& options_;
  std::filesystem::path toolkit_;
};

}  // namespace kassay::emulator
