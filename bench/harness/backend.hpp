// The four places where a kernel can run.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "bench/harness/reflect.hpp"
#include "kernels/runtime/device.hpp"

namespace kassay {

enum class Backend { reference, cuda, emulated, cpu };

inline constexpr std::array all_backends{Backend::reference, Backend::cuda, Backend::emulated,
                                         Backend::cpu};

std::string name_of(Backend backend);

/// Empty if the back end can run here.
std::string why_unavailable(Backend backend);

/// Throws Unavailable if it cannot.
void require_available(Backend backend);

/// cuda if there is a GPU, and otherwise cpu.
Backend fastest_backend();

const GpuSurvey& gpus();

/// Which GPU the cuda back end uses. It must be set before that is first used.
void choose_gpu(int ordinal);

std::unique_ptr<Device> open_device(Backend backend, int ordinal);

/// The process's device for a back end, opened at the first request.
Device& device_of(Backend backend);

/// How many threads the cpu back end uses unless it is told: all that this process may have.
int default_threads();

/// Lets the emulator's findings call a buffer by name.
void name_buffer(Backend backend, const void* address, const std::string& name);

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
