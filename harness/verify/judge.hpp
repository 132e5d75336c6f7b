// Holds a case's results to its expected values, or else to those of the reference.
#pragma once

#include "harness/verify/check.hpp"
#include "harness/verify/output_sample.hpp"
#include "harness/verify/trial.hpp"

namespace kassay {

/// A second call is on the same buffers and context.
enum class Calls { one, two };

class Judge {
 public:
  /// The seed chooses the sample, for a case whose reference would take too long.
  explicit Judge(const Case& problem, std::uint64_t seed = 1);

  const Case& problem() const { return problem_; }

  /// Runs the variant in a new trial.
  Check check(const Variant& variant, const Config& config, Calls calls = Calls::one);

  /// Throws Failure if anything is wrong with a trial that has run.
  void require_right(const Trial& trial);

  /// The seconds after which a call of this variant counts as hung.
  double time_limit_of(const Variant& variant) const;

 private:
  void find_expected();
  void run_reference();
  void call(Trial& trial) const;
  void call_again(Trial& trial, unsigned char poison);

  const Case& problem_;
  std::optional<Arrays> expected_;
  Tolerance tolerance_;
  double reference_seconds_ = 0;
  /// Whether an element that is left unwritten could pass, since it is expected to look so.
  bool expects_poison_ = false;
  std::optional<OutputSample> sample_;
};

}  // namespace kassay
