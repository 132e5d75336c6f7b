// Which back ends can run here, and their devices.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "kassay/entry/backend.hpp"
#include "kernels/runtime/device.hpp"

namespace kassay {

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

}  // namespace kassay
