#include "emulator/api/launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "emulator/api/call.hpp"
#include "emulator/api/children.hpp"
#include "emulator/api/probe.hpp"
#include "emulator/runtime/functions.hpp"
#include "emulator/runtime/limits.hpp"
#include "emulator/runtime/scheduler.hpp"

namespace kassay::emulator {
namespace {

/// A stack, since working out a kernel's arguments may launch another.
std::vector<Configuration>& configurations() {
  // Never destroyed, since static objects may launch kernels.
  static thread_local auto& stack = *new std::vector<Configuration>;
  return stack;
}

/// Where the kernel that is being called leaves what it is, or its launch, and does no more.
constinit const Kernel** wanted_kernel = nullptr;
constinit std::optional<Task>* wanted_task = nullptr;

auto& outside_limit() {
  static std::function<ThreadLimit(std::string_view)> limit;
  return limit;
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

void check_cluster(dim3 cluster, dim3 grid) {
  constexpr int most_blocks = 16;
  if (volume(cluster) > 0 && volume(cluster) <= most_blocks && grid.x % cluster.x == 0 &&
      grid.y % cluster.y == 0 && grid.z % cluster.z == 0) {
    return;
  }
  throw Fault{
      Kind::illegal_launch,
      fmt::format(
          "the cluster is {} x {} x {}; it must divide the grid, and have at most {} blocks",
          cluster.x, cluster.y, cluster.z, most_blocks)};
}

Grid checked_grid(const Kernel& kernel, const Configuration& configuration) {
  const auto& [grid, block, shared_bytes, stream, cluster, is_cooperative] = configuration;
  check_shape("grid", grid, max_grid_shape);
  check_shape("block", block, max_block_shape);
  if (const auto [threads, reason] = thread_limit(kernel); volume(block) > threads) {
    throw over_limit(fmt::format("the block has {} threads; this kernel's limit is {}{}{}",
                                 volume(block), threads, reason.empty() ? "" : ": ", reason));
  }
  const std::size_t limit = dynamic_shared_limit(kernel);
  if (shared_bytes > limit) {
    throw over_limit(fmt::format("it asks for {} bytes of shared memory; this kernel's limit is {}",
                                 shared_bytes, limit));
  }
  const int room = multiprocessors * blocks_per_multiprocessor(volume(block), shared_bytes);
  if (is_cooperative && volume(grid) > room) {
    throw Fault{Kind::illegal_launch,
                fmt::format("a cooperative grid has {} blocks, but only {} can run at once",
                            volume(grid), room)};
  }
  const dim3 cluster_shape = kernel.cluster_shape.x != 0 ? dim3(kernel.cluster_shape) : cluster;
  check_cluster(cluster_shape, grid);
  return {.kernel = &kernel,
          .shape = grid,
          .block_shape = block,
          .cluster_shape = cluster_shape,
          .dynamic_shared_bytes = shared_bytes,
          .shared_limit = limit == default_shared_limit ? limit : opt_in_shared_limit,
          .most_resident_blocks = room,
          .is_cooperative = is_cooperative};
}

void run_with_children(const Grid& grid) {
  if (is_probing()) {
    probe_grid(grid);
    return drop_children();
  }
  run_grid(grid);
  count_launch({.blocks = volume(grid.shape),
                .threads_per_block = volume(grid.block_shape),
                .shared_bytes = grid.dynamic_shared_bytes,
                .signature = signature_of(*grid.kernel),
                .grid_height = std::max(grid.shape.y, grid.shape.z)});
  run_children();
}

}  // namespace

Task task_of(const Kernel& kernel, const Body& body, const Configuration& configuration) {
  Grid grid = checked_grid(kernel, configuration);
  grid.run_thread = body.run;
  grid.arguments.assign(static_cast<const char*>(body.closure), body.closure_size);
  const std::string_view symbol = kernel.local_type != nullptr ? kernel.local_type->name() : "";
  if (!running.on_device() && (symbol.starts_with("ZN3cub") || symbol.starts_with("ZN6thrust"))) {
    grid.origin = CallStack::current(CallStack::most_calls);
  }
  return {{kernel.name, true}, [grid = std::move(grid)] { run_with_children(grid); }};
}

const Kernel* identify(const void* function) {
  // A function pointer says nothing about its kernel, so call it. It answers and returns before it
  // looks at its arguments.
  const Kernel* kernel = nullptr;
  wanted_kernel = &kernel;
  if (function != nullptr) reinterpret_cast<void (*)()>(const_cast<void*>(function))();
  wanted_kernel = nullptr;
  return kernel;
}

Task task_of(const void* function, const Configuration& configuration, void** arguments) {
  const Kernel* const kernel = identify(function);
  if (kernel == nullptr) throw Fault{Kind::invalid_call, "the function is not a kernel"};
  if (kernel->call == nullptr) {
    throw Fault{Kind::unsupported, "a kernel with auto parameters must be launched by <<< >>>"};
  }
  checked_grid(*kernel, configuration);
  std::optional<Task> task;
  wanted_task = &task;
  configurations().push_back(configuration);
  kernel->call(function, arguments);
  return std::move(*task);
}

std::size_t& dynamic_shared_limit(const Kernel& kernel) {
  static auto& limits = *new std::map<const Kernel*, std::size_t>;
  return limits.try_emplace(&kernel, default_shared_limit).first->second;
}

ThreadLimit thread_limit(const Kernel& kernel) {
  if (outside_limit()) {
    ThreadLimit limit = outside_limit()(signature_of(kernel));
    if (limit.threads < kernel.max_threads) return limit;
  }
  return {kernel.max_threads, ""};
}

int blocks_per_multiprocessor(int threads, std::size_t shared_bytes) {
  constexpr int most_warps = 64, most_blocks = 32;
  constexpr std::size_t memory = 228 * 1024, reserved = 1024;
  const int warps = (threads + lanes_per_warp - 1) / lanes_per_warp;
  return std::min<int>(
      {most_warps / warps, most_blocks, static_cast<int>(memory / (shared_bytes + reserved))});
}

void set_thread_limit(std::function<ThreadLimit(std::string_view)> limit) {
  outside_limit() = std::move(limit);
}

void configure(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  configurations().push_back({grid, block, shared_bytes, stream});
}

KernelCall::KernelCall(const Kernel& kernel) {
  emulator_mutex.lock();
  is_query = wanted_kernel != nullptr;
  if (is_query) *wanted_kernel = &kernel;
}

KernelCall::~KernelCall() { emulator_mutex.unlock(); }

void launch(const Kernel& kernel, const Body& body) try {
  if (configurations().empty()) throw Fault{Kind::illegal_launch, "it was called without <<< >>>"};
  const Configuration configuration = configurations().back();
  configurations().pop_back();
  if (wanted_task != nullptr) {
    *std::exchange(wanted_task, nullptr) = task_of(kernel, body, configuration);
  } else if (running.on_device()) {
    queue_child(configuration.stream, task_of(kernel, body, configuration));
  } else if (sticky_error() == cudaSuccess) {
    submit(configuration.stream, task_of(kernel, body, configuration));
  }
} catch (const Fault& fault) {
  Trace trace = current_trace();
  if (!trace.empty()) trace.erase(trace.begin());  // The kernel's first line is not at fault.
  report(fault, std::string("kernel ") + kernel.name, trace);
  last_error = error_of_call(fault.kind);
}

}  // namespace kassay::emulator
