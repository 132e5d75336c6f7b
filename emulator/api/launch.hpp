// Launches, and the limits that they must keep.
#pragma once

#include <cstddef>

#include "emulator/api/streams.hpp"
#include "emulator/include/emulated/kernel.hpp"

namespace kassay::emulator {

struct Configuration {
  dim3 grid, block;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  dim3 cluster = {};
  bool is_cooperative = false;
};

/// The kernel that a function pointer stands for, or null if it is null.
const Kernel* identify(const void* function);

/// A launch, with its own copy of the arguments. Throws a Fault if it is illegal.
Task task_of(const void* function, const Configuration& configuration, void** arguments);
Task task_of(const Kernel& kernel, const Body& body, const Configuration& configuration);

std::size_t& dynamic_shared_limit(const Kernel& kernel);
ThreadLimit thread_limit(const Kernel& kernel);

/// It knows nothing of registers or static shared memory, so a device may hold fewer.
int blocks_per_multiprocessor(int threads, std::size_t shared_bytes);

}  // namespace kassay::emulator
