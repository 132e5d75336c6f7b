// What kernels would cost on a GPU, as the emulator counts it. A count is never a time.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kassay::emulator {

/// A request is one execution of one memory instruction by the active lanes of a warp.
struct Counts {
  std::int64_t global_load_requests = 0, global_load_sectors = 0;
  std::int64_t global_store_requests = 0, global_store_sectors = 0;
  std::int64_t shared_load_requests = 0, shared_load_wavefronts = 0;
  std::int64_t shared_store_requests = 0, shared_store_wavefronts = 0;
  std::int64_t shared_atomics = 0, global_atomics = 0;  ///< One for each lane's operation.
  std::int64_t atomic_requests = 0, global_atomic_sectors = 0;
  std::int64_t active_lanes = 0;  ///< Summed over all requests.
  /// What the same bytes would take if each request's lay side by side.
  std::int64_t least_global_load_sectors = 0, least_global_store_sectors = 0;
  std::int64_t least_shared_load_wavefronts = 0, least_shared_store_wavefronts = 0;
  std::int64_t atomic_addresses = 0;       ///< The distinct ones of each request, summed.
  std::int64_t most_lanes_on_address = 0;  ///< In any one atomic request.

  Counts& operator+=(const Counts& other);
  std::int64_t requests() const;
  std::int64_t global_bytes_moved() const;
};

/// One of the counts that a change should not make grow.
struct Gated {
  std::string_view key;
  std::int64_t Counts::* count;
  std::int64_t Counts::* least;  ///< Null if there is none.
};

const std::vector<Gated>& gated_counts();

struct KernelCounts {
  std::int64_t launches = 0, threads = 0, barriers = 0;
  /// The distinct bytes that each launch reads, plus those that it writes, plus those of its
  /// atomics.
  std::int64_t global_bytes_needed = 0;
  Counts total;
  std::map<std::pair<std::string, int>, Counts> lines;  ///< By file and line.
  std::set<std::string> inputs;                         ///< Whatever the caller wants to record.

  KernelCounts& operator+=(const KernelCounts& other);
};

/// By the kernels' names, with their template arguments but no parameters.
using CountsByKernel = std::map<std::string, KernelCounts>;

/// Counts the launches from now on, which then take a few times as long.
void start_counting();
CountsByKernel stop_counting();

/// The same as a JSON list. The second throws a std::exception if the text is not one.
std::string counts_to_json(const CountsByKernel& kernels);
CountsByKernel counts_from_json(std::string_view list);

/// The few lines that waste most, each with what is wrong and the usual remedy.
struct Advice {
  std::string kernel, file;
  int line;
  std::string problem, remedy;
  std::int64_t waste;  ///< In sectors, wavefronts or atomics.
};

std::vector<Advice> worst_lines(const CountsByKernel& kernels, std::size_t most);

/// A line for each kernel, and then the worst lines.
std::string describe(const CountsByKernel& kernels);

}  // namespace kassay::emulator
