// The way in to emulated objects, whose symbols are local.
#include <cxxabi.h>

#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>

#include "kernels/emulator/emulator.hpp"

namespace kassay::emulator {
namespace {

std::multimap<std::string, void*, std::less<>>& functions() {
  static std::multimap<std::string, void*, std::less<>> by_name;
  return by_name;
}

/// The symbol's qualified name, without ABI tags or parameters.
std::string plain_name(const char* symbol) {
  if (!std::string_view(symbol).starts_with("_Z")) return symbol;
  char* const demangled = abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr);
  const std::string name = demangled != nullptr ? demangled : symbol;
  std::free(demangled);
  return name.substr(0, name.find_first_of("[("));
}

}  // namespace

/// Called at start-up by the table that cmake/isolate_emulated.sh generates.
bool register_function(const char* symbol, void (*function)()) {
  functions().emplace(plain_name(symbol), reinterpret_cast<void*>(function));
  return true;
}

void* find_function(std::string_view qualified_name) {
  const std::size_t count = functions().count(qualified_name);
  if (count == 1) return functions().find(qualified_name)->second;
  const std::string name(qualified_name);
  throw std::runtime_error(
      count == 0 ? "no emulated function is named " + name +
                       ": it must be in a kassay_add_emulated target that this program links, "
                       "and not be static, inline or a template"
                 : "the emulated function " + name + " is overloaded, or is in several targets");
}

}  // namespace kassay::emulator
