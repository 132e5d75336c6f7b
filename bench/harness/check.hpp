// One run of one variant on one case, and its verdict.
#pragma once

#include <set>

#include "bench/harness/output_sample.hpp"
#include "bench/harness/trial.hpp"

namespace kassay {

enum class Outcome { passed, failed, skipped };

std::string name_of(Outcome outcome);

/// A __global__ function that the emulator ran.
struct Launched {
  std::string_view signature;
  int block;
  std::size_t dynamic_shared_bytes;

  auto operator<=>(const Launched&) const = default;
};

struct Check {
  std::string kernel;
  Backend backend;
  std::string variant;
  /// The case and the tuning values.
  std::string label;
  Outcome outcome = Outcome::passed;
  /// Why it failed or was skipped, or that it passed on a sample of its output.
  std::string message;
  /// The command that repeats a failure.
  std::string repeat;
  std::set<Launched> launches;

  /// kernel/backend/variant/axis:value...
  std::string name() const;
};

std::string check_label(const std::string& input, const Point& tuning);

/// Holds a case's results to its expected values, or else to those of the reference.
class Judge {
 public:
  /// The seed chooses the sample, for a case that is too large to check in full.
  explicit Judge(const Case& problem, std::uint64_t seed = 1);

  /// Says what is wrong with a trial that has run.
  std::optional<std::string> fault_in(const Trial& trial);

  /// Runs the variant in a new trial. If that passes, `then` gets the trial, and may fail the
  /// check by throwing WrongResult.
  Check check(const Variant& variant, const Point& tuning,
              const std::function<void(Trial&)>& then = {});

 private:
  const Case& problem_;
  Arrays expected_;
  Tolerance tolerance_;
  std::optional<OutputSample> sample_;
};

struct Tally {
  Index passed = 0, failed = 0, skipped = 0;

  void add(Outcome outcome);
  /// "N passed, N failed, N skipped"
  std::string line() const;
};

Tally tally(const std::vector<Check>& checks);

}  // namespace kassay
