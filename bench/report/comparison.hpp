// What changed between two runs.
#pragma once

#include "bench/report/saved_run.hpp"
#include "bench/report/verdict.hpp"
#include "harness/support/errors.hpp"

namespace kassay {

struct ComparisonRules {
  /// Changes of a time or a count below this share do not count.
  double threshold = 0.1;
  bool allow_gone = false;

  bool is_regression(Verdict verdict) const;
};

/// A time, or a check that failed or is gone.
struct TimeRow {
  std::string name;
  Verdict verdict;
  std::optional<double> old_seconds, new_seconds;
  std::optional<Change> change;
};

struct ResourceRow {
  std::string name;
  Verdict verdict;
  std::optional<KernelResources> before, after;
};

/// A count that has changed, or a kernel that is new or gone.
struct CountRow {
  std::string name;  ///< Of the count, and then of its kernel.
  Verdict verdict;
  std::optional<Index> before, after;
  /// Of a count that has grown, the file and line that are most to blame.
  std::string place;
};

enum class Conclusion { passed, regressed, undecided };

struct Comparison {
  std::string old_name, new_name;
  ComparisonRules rules;
  bool old_is_partial, new_is_partial;
  /// How the builds differ, which may be the very thing that is being compared.
  std::vector<std::string> warnings;
  std::vector<TimeRow> rows;
  /// Only those that changed.
  std::vector<ResourceRow> resources;
  std::vector<CountRow> count_rows;
  /// How many times and kernels are in both runs.
  Index compared;

  std::map<Verdict, Index> counts() const;
  Index regressions() const;
  Conclusion conclusion() const;
};

/// The two runs did not measure the same thing.
struct Incomparable : InputError {
  using InputError::InputError;
};

/// Throws Incomparable, with what differs.
Comparison compare_runs(const SavedRun& old_run, const SavedRun& new_run, ComparisonRules rules);

}  // namespace kassay
