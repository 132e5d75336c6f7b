// Runs checks as tasks, so that a run outlives a variant that crashes, exits or hangs.
#pragma once

#include "harness/core/case_file.hpp"
#include "harness/verify/judge.hpp"

namespace kassay {

/// Where failing inputs are saved, and how the commands that repeat them name this program.
struct FailureRecords {
  std::string folder = "kassay-failures";
  std::string program = "kassay";
};

/// One variant, on one input, with one set of tuning values.
struct Row {
  const CatalogEntry* kernel;
  const Variant* variant;
  /// The input is generated for the point, unless there is a file.
  Point point;
  const Family* family = nullptr;
  std::optional<CaseFile> file;
  Config config;
  /// The tuning values that were asked for, if a sweep proposed the rest.
  std::optional<Point> asked_tuning;

  std::string input() const { return file ? file->label : input_label(point, family); }
  int threads() const { return config.threads.value_or(1); }
  /// A check with this row's names.
  Check unchecked() const;
  std::string name() const { return unchecked().name(); }
  Case load(std::uint64_t seed) const;
};

/// Like `check_in_task`, for an input of kassay's choosing, so that a refusal by the entry is a
/// skip.
Check probe_in_task(Check unchecked, const std::function<Check()>& work);

class Checker {
 public:
  Checker(std::uint64_t seed, FailureRecords failures)
      : seed_(seed), failures_(std::move(failures)) {}

  /// A value that a sweep proposed is skipped if it is beyond the kernel's limit. So is everything
  /// of a variant that has been given up.
  Check check(const Row& row, Calls calls);

  /// For an input of kassay's choosing, so that a refusal by the entry is a skip.
  Check probe(const Row& row, Calls calls);

  /// Calls a variant on each input in turn, with one context. Those that the entry refuses are
  /// left out.
  Check check_in_one_context(Check unchecked, const std::vector<Row>& rows);

  /// Counts a failure against its variant, which is given up after a hang or a few deaths.
  void count_failure(const Variant& variant, const Symptom& symptom);
  bool has_given_up(const Variant& variant) const;

  /// Saves a failing input that was generated, and gives the check the command that repeats it.
  void record_failure(Check& check, const Row& row);

  /// Repeats all the checks of a variant, for a failure that no case file can.
  std::string command_for_variant(const Check& check) const;

  /// Only inside a task. Neighbouring rows share a case, and its reference result.
  Judge& judge_of(const Row& row);

  std::uint64_t seed() const { return seed_; }

 private:
  Check run(const Row& row, Calls calls);
  /// Gives the number of inputs that the entry took.
  std::size_t call_in_turn(const std::vector<Row>& rows);
  Check& excuse_proposed_tuning(Check& check, const Row& row);

  std::uint64_t seed_;
  FailureRecords failures_;
  std::map<const Variant*, int> deaths_;
  std::optional<Row> loaded_;
  Case problem_{};
  std::optional<Judge> judge_;
};

}  // namespace kassay
