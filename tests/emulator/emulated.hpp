#pragma once

#include <string_view>

#include "kassay/emulator.hpp"

namespace kassay::testing {

template <class Function = void()>
Function* emulated(std::string_view qualified_name) {
  return reinterpret_cast<Function*>(emulator::find_function(qualified_name));
}

}  // namespace kassay::testing
