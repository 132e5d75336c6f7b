// The commands of the kassay program. Each returns its exit status, or throws.
#pragma once

#include <cstdio>
#include <optional>

#include "bench/harness/check.hpp"
#include "bench/harness/selection.hpp"

namespace kassay::cli {

/// Every command's options. main.cpp says which command takes which.
struct Options {
  /// All but its back ends.
  Selection selection;
  std::optional<Backend> backend;
  std::string input, out, json, junit, state_out;
  std::string failures = "kassay-failures";
  std::optional<Index> steps;
  std::optional<int> threads;
  double seconds_per_point = 0.2;
  bool verify = false, full = false, markdown = false;

  /// Where text for people goes: standard output, unless a result is to go there.
  std::FILE* text() const { return json == "-" || junit == "-" ? stderr : stdout; }

  /// The named back end, which must be available, or else the fastest, with a note of why.
  Backend one_backend() const;

  /// How many threads a step on this back end is to use.
  int threads_on(Backend backend) const;

  /// The selection on that back end, or on all.
  Selection on(Backend backend) const;
  Selection on_named_or_all() const;
};

/// 1 if any check failed. Throws InputError if none ran.
int exit_status(const std::vector<Check>& checks);

int info(const Options& options);
int list(const Options& options);
int verify(const Options& options);
int replay(const Options& options);
int bench(const Options& options);
int step(const Options& options);
int suite(const Options& options);

}  // namespace kassay::cli
