// Launches, and the limits that they must keep.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "emulator/api/call.hpp"
#include "emulator/api/probe.hpp"
#include "emulator/api/streams.hpp"
#include "emulator/checks/access.hpp"
#include "emulator/runtime/functions.hpp"
#include "emulator/runtime/limits.hpp"
#include "emulator/runtime/scheduler.hpp"

namespace kassay::emulator {
namespace {

struct Configuration {
  dim3 grid, block;
  std::size_t shared_bytes;
  cudaStream_t stream;
};

/// A stack, since working out a kernel's arguments may launch another.
constinit std::vector<Configuration> configurations;

constinit long long device_cycles = 0;

/// Where the kernel that is being queried leaves its answer.
const Kernel** query = nullptr;

/// A function pointer says nothing about its kernel, so call it. It answers and returns before it
/// looks at its arguments.
const Kernel* identify(const void* function) {
  const Kernel* kernel = nullptr;
  query = &kernel;
  if (function != nullptr) reinterpret_cast<void (*)()>(const_cast<void*>(function))();
  query = nullptr;
  return kernel;
}

std::size_t& dynamic_shared_limit(const Kernel& kernel) {
  static std::map<const Kernel*, std::size_t> limits;
  return limits.try_emplace(&kernel, default_shared_limit).first->second;
}

auto& outside_limit() {
  static std::function<ThreadLimit(std::string_view)> limit;
  return limit;
}

ThreadLimit thread_limit(const Kernel& kernel) {
  if (outside_limit()) {
    ThreadLimit limit = outside_limit()(signature_of(kernel));
    if (limit.threads < kernel.max_threads) return limit;
  }
  return {kernel.max_threads, ""};
}

std::int64_t volume(dim3 shape) { return std::int64_t{shape.x} * shape.y * shape.z; }

void check_shape(const char* noun, dim3 shape, dim3 limit) {
  const bool is_empty = shape.x == 0 || shape.y == 0 || shape.z == 0;
  if (!is_empty && shape.x <= limit.x && shape.y <= limit.y && shape.z <= limit.z) return;
  throw Fault{Kind::illegal_launch,
              fmt::format("the {} is {} x {} x {}; it must be from 1 x 1 x 1 to {} x {} x {}", noun,
                          shape.x, shape.y, shape.z, limit.x, limit.y, limit.z)};
}

Fault over_limit(const std::string& what) {
  return {.kind = Kind::illegal_launch, .what = what, .exceeds_kernel_limit = true};
}

Configuration take_configuration(const Kernel& kernel) {
  if (configurations.empty()) throw Fault{Kind::illegal_launch, "it was called without <<< >>>"};
  const Configuration configuration = configurations.back();
  configurations.pop_back();
  check_shape("grid", configuration.grid, max_grid_shape);
  check_shape("block", configuration.block, max_block_shape);
  if (const auto [threads, reason] = thread_limit(kernel); volume(configuration.block) > threads) {
    throw over_limit(fmt::format("the block has {} threads; this kernel's limit is {}{}{}",
                                 volume(configuration.block), threads, reason.empty() ? "" : ": ",
                                 reason));
  }
  if (configuration.shared_bytes > dynamic_shared_limit(kernel)) {
    throw over_limit(fmt::format("it asks for {} bytes of shared memory; this kernel's limit is {}",
                                 configuration.shared_bytes, dynamic_shared_limit(kernel)));
  }
  return configuration;
}

struct alignas(64) Chunk {
  std::byte bytes[64];
};

/// Byte by byte, as CUDA copies them.
std::vector<Chunk> copy_arguments(const Body& body) {
  std::vector<Chunk> copy(body.closure_size / sizeof(Chunk) + 1);
  std::memcpy(copy.data(), body.closure, body.closure_size);
  return copy;
}

}  // namespace

void set_thread_limit(std::function<ThreadLimit(std::string_view)> limit) {
  outside_limit() = std::move(limit);
}

void configure(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  configurations.push_back({grid, block, shared_bytes, stream});
}

bool answer_query(const Kernel& kernel) {
  if (query != nullptr) *query = &kernel;
  return query != nullptr;
}

void launch(const Kernel& kernel, const Body& body) try {
  if (running.on_device()) {
    stop_launch({Kind::unsupported, "the emulator does not support launches from device code"});
  }
  const Configuration configuration = take_configuration(kernel);
  if (sticky_error() != cudaSuccess) return;
  const bool opted_in = dynamic_shared_limit(kernel) != default_shared_limit;
  auto run = [=, &kernel, arguments = copy_arguments(body)] {
    prepare_shared_memory(configuration.shared_bytes,
                          opted_in ? opt_in_shared_limit : default_shared_limit);
    const Body copy{body.run, arguments.data(), body.closure_size};
    if (is_probing()) return probe_grid(kernel, copy, configuration.grid, configuration.block);
    run_grid(kernel, copy, configuration.grid, configuration.block);
    count_launch({.blocks = volume(configuration.grid),
                  .threads_per_block = volume(configuration.block),
                  .shared_bytes = configuration.shared_bytes,
                  .signature = signature_of(kernel),
                  .grid_height = std::max(configuration.grid.y, configuration.grid.z)});
  };
  submit(configuration.stream, {{kernel.name, true}, std::move(run)});
} catch (const Fault& fault) {
  Trace trace = current_trace();
  if (!trace.empty()) trace.erase(trace.begin());  // The kernel's first line is not at fault.
  report(fault, std::string("kernel ") + kernel.name, trace);
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return checked_call(__func__, [&] {
    const Kernel* const kernel = identify(function);
    if (kernel == nullptr) return cudaErrorInvalidDeviceFunction;
    *attributes = {.maxThreadsPerBlock = thread_limit(*kernel).threads,
                   .ptxVersion = 90,
                   .binaryVersion = 90,
                   .maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(*kernel))};
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return checked_call(__func__, [&] {
    const Kernel* const kernel = identify(function);
    if (kernel == nullptr) return cudaErrorInvalidDeviceFunction;
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) return cudaSuccess;
    if (value < 0 || std::cmp_greater(value, opt_in_shared_limit)) return cudaErrorInvalidValue;
    dynamic_shared_limit(*kernel) = value;
    return cudaSuccess;
  });
}

/// It knows nothing of registers or static shared memory, so a device may hold fewer.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, size_t shared_bytes) {
  return checked_call(__func__, [&] {
    const Kernel* const kernel = identify(function);
    if (kernel == nullptr) return cudaErrorInvalidDeviceFunction;
    if (threads < 1) return cudaErrorInvalidValue;
    cudaDeviceProp device{};
    cudaGetDeviceProperties(&device, 0);
    const int warps = (threads + lanes_per_warp - 1) / lanes_per_warp;
    const int by_memory =
        device.sharedMemPerMultiprocessor / (shared_bytes + device.reservedSharedMemPerBlock);
    *blocks = threads > thread_limit(*kernel).threads
                  ? 0
                  : std::min({device.maxThreadsPerMultiProcessor / lanes_per_warp / warps,
                              device.maxBlocksPerMultiProcessor, by_memory});
    return cudaSuccess;
  });
}

inline namespace kassay_emulated {

long long clock64() { return device_cycles += 1 << 20; }

void __nanosleep(unsigned nanoseconds) { device_cycles += 2LL * nanoseconds; }

}  // namespace kassay_emulated
