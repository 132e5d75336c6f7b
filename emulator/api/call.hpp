// What all CUDA calls share: the error state, and handles.
#pragma once

#include <cstdint>
#include <map>
#include <type_traits>
#include <utility>

#include "emulator/checks/findings.hpp"
#include "emulator/include/cuda_runtime_api.h"

namespace kassay::emulator {

/// Runs a call that must work even after a finding. `action` may throw a Fault or return an error.
template <class Action>
cudaError_t releasing_call(const char* name, Action action) {
  const std::lock_guard lock(emulator_mutex);
  cudaError_t error = cudaSuccess;
  try {
    if constexpr (std::is_void_v<decltype(action())>) {
      action();
    } else {
      error = action();
    }
  } catch (const Fault& fault) {
    if (sticky_error() == cudaSuccess) report(fault, name, current_trace());
    error = error_of_call(fault.kind);
  }
  if (sticky_error() != cudaSuccess) return sticky_error();
  if (error == cudaSuccess) error = std::exchange(late_error, cudaSuccess);
  if (error != cudaSuccess && error != cudaErrorNotReady) last_error = error;
  return error;
}

/// Runs any other call, unless a finding waits to be taken.
template <class Action>
cudaError_t checked_call(const char* name, Action action) {
  const std::lock_guard lock(emulator_mutex);
  return sticky_error() != cudaSuccess ? sticky_error() : releasing_call(name, std::move(action));
}

/// The live objects of one type. A handle is a number that is never used twice.
template <class Handle, class Object>
class Handles {
 public:
  static Handle create(Object object) {
    static std::intptr_t count = 4;  // CUDA reserves 0 to 4 for its own streams.
    Handle handle{};
    if constexpr (std::is_pointer_v<Handle>) {
      handle = reinterpret_cast<Handle>(++count);
    } else {
      handle = static_cast<Handle>(++count);
    }
    objects().emplace(handle, std::move(object));
    return handle;
  }
  static Object* find(Handle handle) {
    const auto entry = objects().find(handle);
    return entry == objects().end() ? nullptr : &entry->second;
  }
  static bool destroy(Handle handle) { return objects().erase(handle) != 0; }

 private:
  /// Never destroyed, since static objects may call CUDA.
  static std::map<Handle, Object>& objects() {
    static auto& by_handle = *new std::map<Handle, Object>;
    return by_handle;
  }
};

}  // namespace kassay::emulator
