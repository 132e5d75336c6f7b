#include "emulator/runtime/functions.hpp"

#include <cxxabi.h>

#include <boost/algorithm/string/erase.hpp>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>

#include "kassay/emulator.hpp"

namespace kassay::emulator {
namespace {

std::multimap<std::string, void*, std::less<>>& functions() {
  static std::multimap<std::string, void*, std::less<>> by_name;
  return by_name;
}

std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  char* const demangled = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  std::string name = demangled != nullptr ? demangled : symbol;
  std::free(demangled);
  return name;
}

/// The symbol's qualified name, without ABI tags or parameters.
std::string plain_name(const char* symbol) {
  const std::string name = demangle(symbol);
  return name.substr(0, name.find_first_of("[("));
}

}  // namespace

std::string_view signature_of(const Kernel& kernel) {
  if (kernel.local_type == nullptr) return kernel.name;  // It is not written in C++.
  static auto& signatures = *new std::map<const Kernel*, std::string>;
  std::string& signature = signatures[&kernel];
  if (!signature.empty()) return signature;
  // A local type's name is 'Z', its function's encoding, 'E' and its own name.
  const std::string local = kernel.local_type->name();
  signature = demangle('_' + local.substr(0, local.rfind("E12kassay_local")));
  return signature;
}

std::string name_of(const Kernel& kernel) {
  std::string name(signature_of(kernel));
  if (!name.ends_with(')')) return kernel.name;  // Its linkage is C's.
  for (int depth = 0; depth != 0 || name.ends_with(')'); name.pop_back()) {
    depth += (name.back() == ')') - (name.back() == '(');
  }
  boost::erase_all(name, "(anonymous namespace)::");
  return name.starts_with("void ") ? name.substr(5) : name;
}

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
