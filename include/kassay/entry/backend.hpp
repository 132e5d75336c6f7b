// The four places where a kernel can run.
#pragma once

#include <string_view>

#include "kassay/entry/reflect.hpp"

namespace kassay {

enum class Backend { reference, cuda, emulated, cpu };

/// The emulated copy of a host function in a .cu file.
void* find_emulated(std::string_view qualified_name);

/// A host function of a .cu file as nvcc built it, or null without the toolkit.
template <auto Function>
decltype(Function) on_device() {
#ifdef KASSAY_WITH_CUDA
  return Function;
#else
  return nullptr;
#endif
}

/// The same function as the emulator built it.
template <auto Function>
decltype(Function) emulated() {
  static void* const address = find_emulated(kassay_reflection::spelling<Function>());
  return reinterpret_cast<decltype(Function)>(address);
}

}  // namespace kassay
