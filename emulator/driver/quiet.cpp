#include "emulator/driver/quiet.hpp"

#include <dlfcn.h>

#include <map>
#include <regex>
#include <set>
#include <vector>

#include "emulator/runtime/quiet.hpp"

namespace kassay::emulator {
namespace {

struct CallGraph {
  std::map<std::string_view, std::size_t> entries;  ///< Where each function's code starts.
  std::map<std::string_view, std::set<std::string_view>> callers;
};

/// A register is a callee that no file defines, and so is inline assembly.
std::string_view callee_in(std::string_view line) {
  if (line == "#APP") return line;
  if (!line.starts_with("\tcall\t") && !line.starts_with("\tj")) return {};
  const std::string_view target = line.substr(line.find_last_of("\t*") + 1);
  return target.starts_with(".L") ? "" : target.substr(0, target.find('@'));
}

CallGraph call_graph_of(std::string_view assembly) {
  constexpr std::string_view type = "\t.type\t", function = ", @function";
  CallGraph graph;
  std::string_view open, last_callee;
  for (std::size_t start = 0, end = 0; (end = assembly.find('\n', start)) != assembly.npos;) {
    const std::string_view line = assembly.substr(start, end - start);
    start = end + 1;
    // A function's cold part comes before its size, so counts as the same function.
    if (open.empty()) {
      if (line.starts_with(type) && line.ends_with(function))
        open = line.substr(type.size(), line.size() - type.size() - function.size());
    } else if (line.starts_with("\t.size\t")) {
      open = last_callee = {};
    } else if (line == "\t.cfi_startproc") {
      graph.entries.emplace(open, start);
    } else if (const std::string_view callee = callee_in(line); !callee.empty()) {
      // An inlined std::endl widens its newline by a virtual call, just after this one.
      const bool widens =
          last_callee.ends_with("_M_widen_initEv") && callee.find('%') != callee.npos;
      if (!widens) graph.callers[callee].insert(open);
      if (!callee.starts_with("__tsan_")) last_callee = callee;
    }
  }
  return graph;
}

/// Plain accesses, printing, memory, time, failing and maths.
bool is_harmless(const std::string& name) {
  static const std::regex known(
      "__tsan_(read|write|vptr).*|mem(cpy|move|set|cmp)|str(len|n?cmp|n?cpy)|"
      "(f|s|sn)?printf|f?puts|putchar|fputc|fwrite|fflush|"
      "_ZNSo.*|_ZSt(ls|4endl|16__ostream).*|_ZNKSt5ctypeIcE.*|"
      "malloc|calloc|free|_Zn[wa]m|_Zd[la]Pvm?|"
      "(u|nano)?sleep|clock|clock_gettime|gettimeofday|time|_ZNSt6chrono.*|__errno_location|"
      "abort|exit|__assert_fail|__stack_chk_fail|_Unwind_Resume|_ZSt[0-9]+__throw_.*");
  // A search of the maths library finds the C library's names too.
  static void* const maths = dlopen("libm.so.6", RTLD_LAZY);
  static void* const c_library = dlopen("libc.so.6", RTLD_LAZY);
  return dlsym(maths, name.c_str()) != dlsym(c_library, name.c_str()) ||
         (name.size() < 256 && std::regex_match(name, known));
}

}  // namespace

std::string mark_quiet_functions(std::string_view assembly) {
  // Code that polls a volatile flag can hear even a plain store.
  if (assembly.find("__tsan_volatile_read") != assembly.npos) return std::string(assembly);
  CallGraph graph = call_graph_of(assembly);
  std::vector<std::string_view> loud;
  for (const auto& [callee, callers] : graph.callers) {
    if (!graph.entries.contains(callee) && !is_harmless(std::string(callee)))
      loud.push_back(callee);
  }
  while (!loud.empty()) {
    const std::set<std::string_view>& callers = graph.callers[loud.back()];
    loud.pop_back();
    for (const std::string_view caller : callers) {
      if (graph.entries.erase(caller) != 0) loud.push_back(caller);
    }
  }
  std::set<std::size_t> places;
  for (const auto& [name, entry] : graph.entries) places.insert(entry);
  std::string text;
  std::size_t copied = 0;
  for (const std::size_t place : places) {
    text.append(assembly, copied, place - copied)
        .append("\t.ascii \"" + std::string(quiet_mark) + "\"\n");
    copied = place;
  }
  return text.append(assembly, copied);
}

}  // namespace kassay::emulator
