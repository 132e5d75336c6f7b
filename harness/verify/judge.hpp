// Holds a case's results to its expected values, or else to those of the reference.
#pragma once

#include "harness/verify/check.hpp"
#include "harness/verify/conditioning.hpp"
#include "harness/verify/output_sample.hpp"
#include "harness/verify/trial.hpp"

namespace kassay {

/// Later calls are on the same buffers and context. On the emulator they get other values for what
/// CUDA leaves undefined and other roundings, and must not keep on taking memory.
enum class Calls { one, several };

class Judge {
 public:
  /// The seed chooses the sample, for a case whose reference would take too long.
  explicit Judge(const Case& problem, std::uint64_t seed = 1);

  Judge(const Judge&) = delete;

  const Case& problem() const { return problem_; }

  /// Runs the variant in a new trial.
  Check check(const Variant& variant, const Config& config, Calls calls = Calls::one);

  /// Throws Failure unless one call, on a context that others may have used, is right.
  void require_right_call(const Variant& variant, const Config& config,
                          const std::shared_ptr<Context>& context);

  /// Throws Failure if anything is wrong with a trial that has run.
  void require_right(const Trial& trial);

  /// The seconds after which a call of this variant counts as hung.
  double time_limit_of(const Variant& variant) const;

 private:
  void find_expected();
  void run_reference();
  void call(Trial& trial) const;
  void call_again(Trial& trial, unsigned char poison, const std::string& circumstances);
  void call_several_times(Trial& trial, const std::set<Launched>& launches);
  void require_no_leak(Trial& trial);
  void try_calls(const Check& check, const Variant& variant, const Config& config, Calls calls);
  std::optional<Arrays> reference_on(const Arrays& inputs) const;

  const Case& problem_;
  std::optional<Arrays> expected_;
  Tolerance tolerance_;
  double reference_seconds_ = 0;
  /// Whether an element that is left unwritten could pass, since it is expected to look so.
  bool expects_poison_ = false;
  std::optional<OutputSample> sample_;
  std::optional<Conditioning> conditioning_;
};

}  // namespace kassay
