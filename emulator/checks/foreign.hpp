// Code that another compiler made, such as Numba. It has no line tables, so it names its places.
#pragma once

#include <cstddef>

#include "emulator/checks/trace.hpp"

namespace kassay::emulator {

/// Its address serves wherever a hook's return address does.
struct ForeignSite {
  Trace trace;
  std::size_t alignment;  ///< Of the access that it makes, if any.
  int number;             ///< From 1.
};

/// It lasts as long as the program.
const ForeignSite& add_foreign_site(Trace trace, std::size_t alignment);

/// Null for an address of code.
const ForeignSite* as_foreign(const void* site);

/// Where such code last called the emulator from the host. It stands in for the call stack.
inline constinit thread_local const ForeignSite* foreign_caller = nullptr;

}  // namespace kassay::emulator
