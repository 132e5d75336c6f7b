// One run of one variant on one case, and its verdict.
#pragma once

#include <map>
#include <set>

#include "harness/core/backend.hpp"
#include "harness/core/process/worker.hpp"
#include "harness/verify/config.hpp"

namespace kassay {

/// A reference that has nothing else to be compared with is only `repeated`.
enum class Outcome { passed, failed, skipped, repeated };

std::string name_of(Outcome outcome);
/// Throws InputError if there is none.
Outcome outcome_named(const std::string& name);

/// A __global__ function that the emulator ran.
struct Launched {
  std::string signature;
  int block;
  std::size_t dynamic_shared_bytes;

  auto operator<=>(const Launched&) const = default;
};

/// What an output was compared with, from the least telling to the most.
enum class Content { empty, nothing_finite, numbers };

struct Check {
  std::string kernel;
  Backend backend;
  std::string variant;
  /// The case and the tuning values.
  std::string label;
  Outcome outcome = Outcome::passed;
  /// Why it failed or was skipped, or that it passed on a sample of its output.
  std::string message;
  /// The command that repeats a failure, and the case file that it reads, if any.
  std::string repeat, case_file;
  /// Of a failure.
  Symptom symptom;
  std::map<std::string, Content> contents;
  std::set<Launched> launches;
  /// The most blocks along y or z of any grid that the emulator ran.
  Index tallest_grid = 0;
  double processor_seconds = 0;
  /// False if the kernel turned out to have nothing that such a check is about.
  bool applies = true;

  /// kernel/backend/variant/axis:value...
  std::string name() const;
  bool is_right() const { return outcome == Outcome::passed || outcome == Outcome::repeated; }
  bool has_failed() const { return outcome == Outcome::failed; }

  Check& fail(const Failure& failure);
  Check& skip(const std::string& reason);
  /// Marks one that does not apply, and so is not to be reported.
  Check& drop();
};

std::string check_label(const std::string& input, const Config& config);

/// Runs `work` as a task. If that ends in a Failure, the result is `unchecked` with that failure.
Check check_in_task(Check unchecked, const std::function<Check()>& work);

struct Tally {
  Index passed = 0, failed = 0, skipped = 0, repeated = 0;

  void add(Outcome outcome);
  /// "N passed, N failed, N skipped"
  std::string line() const;
};

Tally tally(const std::vector<Check>& checks);

}  // namespace kassay
