#include "emulator/driver/join.hpp"

#include <dlfcn.h>

#include <cctype>
#include <map>
#include <regex>
#include <set>
#include <sstream>

#include "emulator/driver/system.hpp"

namespace kassay::emulator {
namespace {

/// Each name with its letter from nm.
using Symbols = std::map<std::string, char>;

Symbols symbols_of(const std::string& object) {
  run({"nm", "--portability", "--quiet", object}, object + ".symbols");
  std::istringstream lines(read_file(object + ".symbols"));
  Symbols symbols;
  for (std::string name, rest; lines >> name >> std::ws && std::getline(lines, rest);) {
    symbols[name] = rest[0];
  }
  return symbols;
}

bool is_undefined(char kind) { return kind == 'U' || kind == 'w' || kind == 'v'; }
bool is_local(char kind) { return !is_undefined(kind) && std::islower(kind) != 0; }

/// Each kernel has a static variable, whose symbol holds the kernel's own.
std::set<std::string> kernels_among(const Symbols& symbols) {
  constexpr std::string_view ending = "E13kassay_kernel";
  std::set<std::string> kernels;
  for (const auto& [name, kind] : symbols) {
    if (!name.starts_with("_ZZ") || !name.ends_with(ending)) continue;
    const std::string function = name.substr(3, name.size() - 3 - ending.size());
    const std::string unmangled = function.substr(function.find_first_not_of("0123456789"));
    for (const std::string& kernel : {"_Z" + function, unmangled}) {
      if (symbols.contains(kernel) && kernels.insert(kernel).second) break;
    }
  }
  return kernels;
}

/// g++ leaves the L of internal linkage out of a static function's symbol if it is only declared.
std::string as_declared(const std::string& kernel, const Symbols& of_host) {
  for (std::size_t i = 0; (i = kernel.find('L', i + 1)) != std::string::npos;) {
    const auto symbol = of_host.find(std::string(kernel).erase(i, 1));
    if (symbol != of_host.end() && is_undefined(symbol->second)) return symbol->first;
  }
  return kernel;
}

/// Under their own names, the hooks would replace those of a real sanitizer in the same program.
/// The C library's functions that take or give pointers go to checking versions.
std::string hook_for(const std::string& name, bool is_device) {
  static const std::regex on_both("__tsan_(atomic.*|init)");
  static const std::regex on_host("__tsan_.*|mem(cpy|move|set|cmp)");
  static const std::regex on_device(
      "__tsan_.*|__ubsan_.*|__assert_fail|mem(cpy|move|set|cmp)|(sincos|modf|frexp|remquo)f?|"
      "malloc|free|clock|_Zn[wa]m|_Zd[la]Pvm?");
  if (name.size() > 64) return "";
  const std::string bare = name.substr(name.find_first_not_of('_'));
  if (std::regex_match(name, on_both)) return "kassay_" + bare;
  if (!std::regex_match(name, is_device ? on_device : on_host)) return "";
  return (is_device ? "kassay_device_" : "kassay_host_") + bare;
}

/// Device code can call only the emulator, the compiler's libraries, and other device code.
bool is_programs_own(const std::string& name) {
  static void* const maths = dlopen("libm.so.6", RTLD_LAZY);
  return !name.starts_with("kassay_") && !name.starts_with("__") &&
         name != "_GLOBAL_OFFSET_TABLE_" &&
         (!name.starts_with("_Z") || name.find("6kassay8emulator") == std::string::npos) &&
         dlsym(RTLD_DEFAULT, name.c_str()) == nullptr && dlsym(maths, name.c_str()) == nullptr;
}

/// Long lists of symbols go through a file.
void run_with(const Words& command, const Words& options, const std::string& file) {
  std::string text;
  for (const std::string& option : options) text += option + '\n';
  write_file(file, text);
  run(command + Words{'@' + file});
}

std::string renaming(const std::string& from, const std::string& to) {
  return "--redefine-sym=" + from + '=' + to;
}

std::string alias_for_device(const std::string& name) {
  return "--defsym=" + name + ".device=" + name;
}

}  // namespace

void join_passes(const std::string& host, const std::string& device, bool is_relocatable,
                 const std::string& output) {
  const Symbols of_host = symbols_of(host), of_device = symbols_of(device);
  const std::set<std::string> kernels = kernels_among(of_device);
  // The host's static objects are made by the host's pass. Priority 101 registers variables.
  Words device_edits{"-R.init_array*", "-R!.init_array.00101", "-R.fini_array*"};
  Words host_edits, roots, aliases, last_edits;
  for (const auto& [name, kind] : of_host) {
    if (const std::string hook = hook_for(name, false); is_undefined(kind) && !hook.empty()) {
      host_edits.push_back(renaming(name, hook));
    }
  }
  for (const auto& [name, kind] : of_device) {
    const auto rename = [&, &name = name](const std::string& to) {
      device_edits.push_back(renaming(name, to));
    };
    const bool is_shared =
        kernels.contains(name) || name.starts_with("kassay_managed_") || name == "kassay_this_file";
    if (is_undefined(kind)) {
      if (const std::string hook = hook_for(name, true); !hook.empty()) {
        rename(hook);
      } else if (is_relocatable && is_programs_own(name)) {
        rename(name + ".device");
      }
    } else if (is_shared) {
      roots.push_back("--undefined=" + name);
      if (is_local(kind)) {
        device_edits.push_back("--globalize-symbol=" + name);
        last_edits.push_back("--localize-symbol=" + name);
        if (!of_host.contains(name)) {
          host_edits.push_back(renaming(as_declared(name, of_host), name));
        }
      } else if (is_relocatable && kind == 'T') {
        aliases.push_back(alias_for_device(name));
      }
    } else if (is_relocatable && !is_local(kind) && name != "main") {
      rename(name + ".device");
      roots.push_back("--undefined=" + name + ".device");
    } else if (!is_local(kind)) {
      device_edits.push_back("--localize-symbol=" + name);
    }
  }
  const std::string list = device + ".options", pruned = device + ".pruned";
  run_with({"objcopy", host}, host_edits, list);
  run_with({"objcopy", device}, device_edits, list);
  run_with({"ld", "-r", "--gc-sections", "--force-group-allocation", device, "-o", pruned}, roots,
           list);
  run_with({"ld", "-r", host, pruned, "-o", device}, aliases, list);
  run_with({"objcopy", device, output}, last_edits, list);
}

}  // namespace kassay::emulator
