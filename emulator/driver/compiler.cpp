#include "emulator/driver/compiler.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>

#include "emulator/driver/annotate.hpp"
#include "emulator/driver/join.hpp"
#include "emulator/driver/quiet.hpp"
#include "emulator/rewriter/rewrite.hpp"

namespace kassay::emulator {
namespace {

/// The emulator defines the hooks that these call before each access.
const Words with_hooks = {"-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0",
                          "--param=tsan-distinguish-volatile=1"};

/// g++ refuses some of what nvcc takes, and what it warns of is no concern of CUDA's. The host's
/// pass also uses kernels that it only declares, and may put a mark at a function's very start.
const Words both_passes =
    with_hooks + Words{"-fconcepts", "-fpermissive",    "-Wno-narrowing",
                       "-fPIC",      "-fno-plt",        "-fno-lto",
                       "-frtti",     "-fno-gnu-unique", "-fcf-protection=none"};

/// They follow the program's own, so that what is checked does not depend on those.
const Words device_pass = {
    "-O1", "-g1",
    "-fsanitize=bounds-strict,alignment,signed-integer-overflow,integer-divide-by-zero,return",
    "-fno-fast-math", "-fno-math-errno", "-ffp-contract=off", "-fno-stack-protector",
    // Only kernels, and what they reach, are kept.
    "-fwhole-program", "-ffunction-sections", "-fdata-sections", "-fno-semantic-interposition",
    "-fno-threadsafe-statics",
    // Large frames must meet the guard page of a fiber's stack.
    "-fstack-clash-protection",
    // These must stay calls, to be sent to checking versions.
    "-fno-builtin-memcpy", "-fno-builtin-memmove", "-fno-builtin-memset",
    // These would add accesses that the source does not make.
    "-fno-tree-loop-im", "-fno-tree-cselim",
#ifdef __x86_64__
    "-fsanitize=float-cast-overflow", "-ffixed-xmm14",
    "-ffixed-xmm15",  // For emulated/saturation.hpp.
#endif
};

/// The emulator's device headers need C++17.
std::string standard_for_cuda(const std::string& asked) {
  const bool is_older =
      asked.ends_with("++03") || asked.ends_with("++11") || asked.ends_with("++14");
  return is_older ? "c++17" : asked;
}

}  // namespace

std::string Compiler::describe_toolkit() const {
  const std::string top = toolkit_;
  const char* const path = std::getenv("PATH");
  return "#$ TOP=" + top + "\n#$ NVVMIR_LIBRARY_DIR=" + top +
         "/nvvm/libdevice\n#$ PATH=" + (path != nullptr ? path : "") + "\n#$ INCLUDES=\"-I" + top +
         "/include\"\n#$ LIBRARIES=\"-L" + top + "/lib64\"\n#$ ARCHITECTURE=-arch compute_" +
         std::to_string(options_.architecture()) + '\n';
}

std::string Compiler::language_of(const std::filesystem::path& file) const {
  static const std::map<std::string, std::string> by_ending = {
      {".cu", "cu"},   {".c", "c"}, {".cc", "c++"}, {".cpp", "c++"}, {".C", "c++"},
      {".cxx", "c++"}, {".o", ""},  {".obj", ""},   {".a", ""},      {".so", ""}};
  const auto known = by_ending.find(file.extension());
  if (known == by_ending.end()) return options_.language;
  return known->second.empty() || options_.language.empty() ? known->second : options_.language;
}

Words Compiler::source_options(const std::string& language) const {
  Words words{options_.compiler, "-x", language == "c" ? "c" : "c++"};
  if (language != "c") {
    words.push_back("-std=" +
                    (language == "cu" ? standard_for_cuda(options_.standard) : options_.standard));
  }
  // Findings name the lines of host code too, whose hooks are many with no optimisation.
  return words + Words{"-g1", "-O1"} + options_.host +
         Words{"-isystem", toolkit_ / "include", "-fno-canonical-system-headers"} +
         options_.preprocessor;
}

Words Compiler::cuda_options(bool is_device) const {
  const std::string architecture = std::to_string(options_.architecture() * 10);
  Words words{"-D__CUDACC__",
              "-D__NVCC__",
              "-D__CUDACC_VER_MAJOR__=13",
              "-D__CUDACC_VER_MINOR__=0",
              "-D__CUDACC_VER_BUILD__=0",
              "-D__CUDA_API_VER_MAJOR__=13",
              "-D__CUDA_API_VER_MINOR__=0",
              "-D__CUDA_ARCH_LIST__=" + architecture,
              "-U_FORTIFY_SOURCE",
              "-ftrack-macro-expansion=0",
              "-include",
              "cuda_runtime.h"};
  if (options_.is_relocatable) words.emplace_back("-D__CUDACC_RDC__");
  if (is_device) words.push_back("-D__CUDA_ARCH__=" + architecture);
  // The program's own forced includes come after CUDA's.
  const Words general = source_options("cu");
  return Words{general[0]} + words + options_.cuda_macros +
         Words(general.begin() + 1, general.end());
}

std::string Compiler::dependency_file(const std::string& object) const {
  if (!options_.dependency_file.empty()) return options_.dependency_file;
  return std::filesystem::path(object).replace_extension(".d");
}

Words Compiler::dependency_options(const std::string& object, const std::string& file) const {
  const Words& given = options_.dependencies;
  if (given.empty()) return {};
  const bool has_target =
      std::ranges::any_of(given, [](const std::string& word) { return word.starts_with("-MT"); });
  return given + Words{"-MF", file} + (has_target ? Words{} : Words{"-MQ", object});
}

void Compiler::call(const Words& command) const {
  if (options_.is_verbose) {
    std::cerr << "#$";
    for (const std::string& word : command) std::cerr << " \"" << word << '"';
    std::cerr << '\n';
  }
  if (!options_.is_dry_run) run(command);
}

void Compiler::preprocess(const std::string& source, const std::string& output) const {
  const std::string language = language_of(source);
  Words command = (language == "cu" ? cuda_options(true) : source_options(language)) +
                  options_.dependencies + Words{"-E", source};
  if (!options_.dependency_file.empty()) command = command + Words{"-MF", options_.dependency_file};
  call(output.empty() ? command : command + Words{"-o", output});
}

void Compiler::compile_pass(const std::string& source, const std::string& object,
                            const std::string& stem, bool is_device) const {
  const std::string text = stem + ".ii";
  call(cuda_options(is_device) + dependency_options(object, stem + ".d") +
       Words{"-E", source, "-o", text});
  if (!options_.is_dry_run) {
    write_file(text, rewrite(read_file(text),
                             {is_device, options_.is_relocatable, options_.notes_coverage}));
  }
  Words command =
      Words{options_.compiler, "-std=" + standard_for_cuda(options_.standard), "-g1", "-O1"} +
      options_.host + both_passes;
  if (is_device) command = command + device_pass + options_.device;
  if (!is_device || options_.device.empty()) command.emplace_back("-w");
  if (!options_.launcher.empty()) command = Words{options_.launcher} + command;
  const std::string assembly = stem + ".s";
  call(command + Words{"-S", text, "-o", assembly});
  if (!options_.is_dry_run) {
    write_file(assembly, (is_device ? annotate_hooks : mark_quiet_functions)(read_file(assembly)));
  }
  call({options_.compiler, "-c", assembly, "-o", stem + ".o"});
}

void Compiler::compile(const std::string& source, const std::string& object) const {
  if (const std::string language = language_of(source); language != "cu") {
    return call(source_options(language) + dependency_options(object, dependency_file(object)) +
                Words{"-c", source, "-o", object});
  }
  const Scratch scratch;
  compile_pass(source, object, scratch / "device", true);
  compile_pass(source, object, scratch / "host", false);
  if (options_.is_dry_run) return;
  if (!options_.dependencies.empty()) {
    write_file(dependency_file(object),
               read_file(scratch / "host.d") + read_file(scratch / "device.d"));
  }
  join_passes(scratch / "host.o", scratch / "device.o", options_.is_relocatable, object);
}

void Compiler::link_device(const std::string& object) const {
  call({options_.compiler, "-x", "c++", "-fPIC", "-c", "/dev/null", "-o", object});
}

void Compiler::archive(const Words& objects, const std::string& library) const {
  if (!options_.is_dry_run) std::filesystem::remove(library);
  call(Words{"ar", "qcs", library} + objects);
}

void Compiler::link(const Words& inputs, const std::string& program) const {
  const Words runtime = options_.links_runtime ? Words{"-lcudart_static"} : Words{};
  // As with nvcc, libraries may come before the objects that need them.
  call(Words{options_.compiler, "-L" + (toolkit_ / "lib64").string()} + options_.host +
       Words{"-o", program, "-Wl,--start-group"} + inputs + runtime +
       Words{"-Wl,--end-group", "-lstdc++", "-lm"});
}

}  // namespace kassay::emulator
