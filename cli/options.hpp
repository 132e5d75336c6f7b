// Options that several commands have.
#pragma once

#include "bench/timing/meter.hpp"
#include "cli/command_line.hpp"
#include "harness/verify/selection.hpp"
#include "simulation/settings.hpp"

namespace kassay::cli {

void add_patterns(CommandLine& line, Selection& selection);
void add_cases(CommandLine& line, Selection& selection);
void add_variant(CommandLine& line, std::string& variant);
void add_axes(CommandLine& line, Selection& selection);
void add_seed(CommandLine& line, Selection& selection);
void add_backend(CommandLine& line, std::optional<Backend>& backend);
void add_threads(CommandLine& line, std::optional<int>& threads);
void add_table(CommandLine& line, std::string& table);

/// What verify, bench and tune share.
struct KernelOptions {
  explicit KernelOptions(CommandLine& line);

  /// All but its back ends.
  Selection selection;
  std::optional<Backend> backend;
  FailureRecords failures;
  std::string json;
};

/// What bench and tune share. The first of `caches` is the default.
void add_timing(CommandLine& line, MeterSettings& settings, const std::vector<std::string>& caches);

inline constexpr Index most_steps = Index{1} << 40;

/// The named back end, which must be available, or else the fastest, with a note of why.
Backend one_backend(std::optional<Backend> named);

/// The same, for a command that only times.
Backend timed_backend(std::optional<Backend> named);

/// How many threads a step on this back end is to use.
int threads_on(Backend backend, std::optional<int> asked);

/// The selection on that back end, or with none on all. A program with kernels of its own is about
/// those, unless it is told otherwise.
Selection selection_on(Selection selection, std::optional<Backend> backend);

/// On one back end, and unless they are pinned, with the threads that a step would have.
Selection at_one_thread_count(Selection selection, Backend backend);

/// How to run a deck on this back end.
simulation::RunSettings run_settings(Backend backend, const std::string& variant,
                                     std::optional<int> threads, const std::string& table);

/// 1 if any check failed. Throws InputError if none ran, unless the reference alone was asked for,
/// and whatever stopped the run early.
int exit_status(const Tally& counts, std::optional<Backend> backend);

}  // namespace kassay::cli
