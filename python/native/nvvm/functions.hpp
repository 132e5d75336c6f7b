// What Numba's code for a GPU calls, by the names that it has there.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "emulator/checks/foreign.hpp"

namespace kassay::python {

/// Each call has this as a last argument, which a function need not declare.
using CallSite = const emulator::ForeignSite*;

class Functions {
 public:
  template <class Result, class... Parameter>
  void add(std::string name, Result (*function)(Parameter...)) {
    by_name_.emplace(std::move(name), reinterpret_cast<const void*>(function));
  }

  void add_alias(std::string name, const std::string& of) {
    by_name_.emplace(std::move(name), by_name_.at(of));
  }

  /// Null if there is none.
  const void* find(const std::string& name) const {
    const auto found = by_name_.find(name);
    return found != by_name_.end() ? found->second : nullptr;
  }

 private:
  std::map<std::string, const void*> by_name_;
};

/// LLVM returns a `{iN, i1}` in two registers, as C++ does this.
struct ValueAndFlag {
  std::uint64_t value, flag;
};

void add_accesses(Functions& functions);
void add_halves(Functions& functions);
void add_libdevice(Functions& functions);
void add_threads(Functions& functions);

}  // namespace kassay::python
