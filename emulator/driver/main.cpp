// kassay-nvcc: takes nvcc's command line, and builds for the emulator.
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include "emulator/driver/compiler.hpp"

namespace kassay::emulator {
namespace {

/// Build systems look for the second and third lines.
constexpr std::string_view version = "kassay-nvcc " KASSAY_VERSION R"(, which stands in for
nvcc: NVIDIA (R) Cuda compiler driver
Cuda compilation tools, release 13.0, V13.0.0
)";

constexpr std::string_view help = R"(Usage: kassay-nvcc [nvcc's options] FILE...

Builds a CUDA program so that it runs on the CPU, and reports its overruns and races by file and
line. Its status is then not 0.

  kassay-nvcc -O2 reduce.cu -o reduce && ./reduce
  make NVCC=kassay-nvcc
  cmake -B build -DCMAKE_CUDA_COMPILER=kassay-nvcc

Options that only tune a GPU's code are accepted and do nothing. Those that ask for such code, like
-ptx, are refused. The program that is built reads these variables:

  KASSAY_FINDINGS=FILE   Also write the findings as .json, .xml (JUnit) or .sarif
  KASSAY_ACCEPT=FILE     Accept the findings that this file lists
  KASSAY_COUNTS=FILE     Count what the kernels would cost on a GPU, and write that as JSON
  KASSAY_SAMPLE=N        Check only about N blocks of each grid, and run the rest unchecked
)";

Words words_of(const char* variable) {
  const char* const text = std::getenv(variable);
  return text != nullptr ? split_words(text) : Words{};
}

Words files_of(const Options& options) {
  Words files;
  for (const auto& [word, is_file] : options.inputs) {
    if (!is_file) continue;
    if (!options.is_dry_run && !std::filesystem::exists(word)) {
      throw std::runtime_error(word + " does not exist");
    }
    if (std::error_code none;
        std::filesystem::equivalent(word, options.output_folder / options.output, none)) {
      throw std::runtime_error(word + " is an input, and cannot be the output too");
    }
    files.push_back(word);
  }
  if (files.empty()) throw std::runtime_error("no input files; see --help");
  return files;
}

std::string output_or(const Options& options, const std::filesystem::path& usual) {
  return options.output_folder / (options.output.empty() ? usual : options.output);
}

void compile_each(const Options& options, const Compiler& compiler) {
  Words sources = files_of(options);
  std::erase_if(sources, [&](const std::string& file) { return !compiler.is_source(file); });
  if (sources.empty()) throw std::runtime_error("no input is a source; -x cu makes any file one");
  if (sources.size() > 1 && !options.output.empty()) {
    throw std::runtime_error("-o names one file, but there are several sources");
  }
  for (const std::filesystem::path source : sources) {
    if (options.goal == Goal::preprocess) {
      compiler.preprocess(source, options.output);
    } else {
      compiler.compile(source, output_or(options, source.filename().replace_extension(".o")));
    }
  }
}

void compile_and_combine(const Options& options, const Compiler& compiler) {
  files_of(options);
  const Scratch scratch;
  Words inputs, objects;
  for (const auto& [word, is_file] : options.inputs) {
    const bool is_source = is_file && compiler.is_source(word);
    inputs.push_back(is_source ? scratch / (std::to_string(inputs.size()) + ".o") : word);
    if (is_source) compiler.compile(word, inputs.back());
    if (is_file) objects.push_back(inputs.back());
  }
  if (options.goal == Goal::archive) return compiler.archive(objects, output_or(options, "a.a"));
  const std::filesystem::path program = output_or(options, "a.out");
  compiler.link(inputs, program);
  if (options.goal == Goal::run && !options.is_dry_run) {
    run(Words{std::filesystem::absolute(program)} + options.run_arguments);
  }
}

void build(const Options& options) {
  const Compiler compiler(options,
                          std::filesystem::canonical("/proc/self/exe").parent_path().parent_path());
  if (options.is_verbose) std::cerr << compiler.describe_toolkit();
  switch (options.goal) {
    case Goal::version:
      std::cout << version;
      return;
    case Goal::help:
      std::cout << help;
      return;
    case Goal::preprocess:
    case Goal::object:
      return compile_each(options, compiler);
    case Goal::device_link:
      return compiler.link_device(output_or(options, "a_dlink.o"));
    default:
      return compile_and_combine(options, compiler);
  }
}

}  // namespace
}  // namespace kassay::emulator

int main(int argc, char** argv) try {
  using namespace kassay::emulator;
  build(parse_options(words_of("NVCC_PREPEND_FLAGS") + Words(argv + 1, argv + argc) +
                      words_of("NVCC_APPEND_FLAGS")));
  return 0;
} catch (const kassay::emulator::ToolFailure& failure) {
  return failure.status;
} catch (const std::exception& error) {
  std::cerr << "kassay-nvcc: " << error.what() << '\n';
  return 1;
}
