// The commands of the kassay program. Each returns its exit status, or throws.
#pragma once

#include <cstdio>
#include <optional>

#include "bench/timing/meter.hpp"
#include "harness/verify/selection.hpp"
#include "simulation/settings.hpp"

namespace kassay::cli {

/// Every command's options. command_line.cpp says which command takes which.
struct Options {
  /// All but its back ends.
  Selection selection;
  std::optional<Backend> backend;
  std::string input, out, json, junit, csv, markdown_out, state_out, table;
  std::string deck, capture, shard, tool, cache, graph;
  std::vector<std::string> inputs;
  std::string failures = "kassay-failures";
  std::optional<Index> steps, at;
  std::optional<int> threads;
  std::optional<double> threshold_percent;
  double seconds_per_point = 0.2;
  int rounds = 5, launches = 3;
  bool verify = false, full = false, markdown = false, print = false, allow_gone = false;

  /// Where text for people goes: standard output, unless a result is to go there.
  std::FILE* text() const {
    const bool is_taken = json == "-" || junit == "-" || csv == "-" || markdown_out == "-";
    return is_taken ? stderr : stdout;
  }

  /// The named back end, which must be available, or else the fastest, with a note of why.
  Backend one_backend() const;

  /// The same, for a command that only times.
  Backend timed_backend() const;

  /// How many threads a step on this back end is to use.
  int threads_on(Backend backend) const;

  /// The selection on that back end, or on all.
  Selection on(Backend backend) const;
  Selection on_named_or_all() const;
  /// On one back end, and unless that is pinned, with the threads that a step would have.
  Selection at_one_thread_count(Backend backend) const;

  /// With the states of the cache that --cache names, or else `otherwise`.
  MeterSettings meter(const std::string& otherwise) const;

  /// How to run a deck on this back end.
  simulation::RunSettings run_settings(Backend backend) const;
};

/// 1 if any check failed. Throws InputError if none ran, unless the reference alone was asked for,
/// and whatever stopped the run early.
int exit_status(const Tally& counts, std::optional<Backend> backend);

/// For standard error. A new worker does not say it again.
void say_once(const std::string& note);

/// The file that `tune` writes unless it is given one. Shards must not share it.
std::string default_table(const std::string& shard);

/// Names the file in which a kassay under a profiler leaves its exit status.
inline constexpr auto status_file_variable = "KASSAY_STATUS_FILE";

int run_command_line(int argc, char** argv);

int info(const Options& options);
int list(const Options& options);
int verify(const Options& options);
int replay(const Options& options);
int bench(const Options& options);
int step(const Options& options);
int suite(const Options& options);
int resources(const Options& options);
int tune(const Options& options);
int compare(const Options& options);
int report(const Options& options);
int profile(const Options& options);

}  // namespace kassay::cli
